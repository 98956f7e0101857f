import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { ABSENT } from "../view/format";
import { useChangeView, useViewState } from "../view/viewState";

type Value = string | number | null;

export interface Column<Row> {
  title: string;
  /** What the column sorts by, and shows unless it has a `cell`. */
  value?: (row: Row) => Value;
  cell?: (row: Row) => ReactNode;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  numeric?: boolean;
}

export function numberColumn<Row>(
  title: string,
  value: (row: Row) => number | null,
  format: (value: number | null) => ReactNode,
  width = 90,
): Column<Row> {
  return { title, value, cell: (row) => format(value(row)), numeric: true, width };
}

interface Props<Row> {
  /** Names the table's order in the URL. */
  name: string;
  rows: Row[];
  columns: (Column<Row> | false)[];
  /** A column's title, after a minus for descending order. */
  defaultSort?: string;
  isSelected?: (row: Row) => boolean;
}

/** Absent values come last in both directions. */
function compare(a: Value, b: Value, direction: number): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b)));
}

export function DataTable<Row>({ name, rows, columns: offered, defaultSort = "", isSelected }: Props<Row>) {
  const sortKey = `${name}Sort` as const;
  const sort = useViewState()[sortKey] ?? defaultSort;
  const changeView = useChangeView();
  const columns = offered.filter((column) => column !== false);
  const descending = sort.startsWith("-");
  const sortColumn = columns.find(({ title }) => title === sort.replace(/^-/, ""));
  const sortValue = sortColumn?.value;
  const sorted = sortValue ? rows.toSorted((a, b) => compare(sortValue(a), sortValue(b), descending ? -1 : 1)) : rows;

  const sortBy = (column: Column<Row>) => {
    const descend = column === sortColumn ? !descending : column.numeric;
    changeView({ [sortKey]: (descend ? "-" : "") + column.title }, { replace: true });
  };
  const classOf = (column: Column<Row>) => (column.numeric ? "numeric" : undefined);
  return (
    <div className="table-scroll" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                className={classOf(column)}
                style={{ width: column.width }}
                aria-sort={column === sortColumn ? (descending ? "descending" : "ascending") : undefined}
              >
                {column.value ? (
                  <button onClick={() => sortBy(column)}>
                    {column.title}
                    {column === sortColumn && (descending ? <ArrowDown /> : <ArrowUp />)}
                  </button>
                ) : (
                  column.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sorted.map((row, index) => (
            <tr key={index} className={isSelected?.(row) ? "selected" : undefined}>
              {columns.map((column) => {
                const value = column.value?.(row);
                return (
                  <td
                    key={column.title}
                    className={classOf(column)}
                    title={typeof value === "string" ? value : undefined}
                  >
                    {column.cell ? column.cell(row) : (value ?? ABSENT)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
