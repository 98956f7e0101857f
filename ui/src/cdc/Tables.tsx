import type { Reply } from "../api/client";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Meter } from "../components/Figures";
import { Notice } from "../components/States";
import { ABSENT, formatAge, formatCompact, formatCount, formatDuration } from "../view/format";
import { StateBadge } from "./StateBadge";

export type Connector = Reply<"/cdc/connectors">[number];
type Table = Connector["tables"][number];

/** The expected number is the source's estimate, which the load may pass. */
function Progress({ table: { loadedRows, expectedRows } }: { table: Table }) {
  if (!expectedRows || loadedRows > expectedRows) return `${formatCount(loadedRows)} loaded`;
  return (
    <>
      {formatCompact(loadedRows)} of {formatCompact(expectedRows)}
      <Meter value={loadedRows} most={expectedRows} />
    </>
  );
}

const COLUMNS: Column<Table>[] = [
  { title: "Source", value: (table) => table.source },
  { title: "View", value: (table) => table.view || null },
  { title: "State", value: (table) => table.state, cell: (table) => <StateBadge state={table.state} />, width: 130 },
  {
    title: "Rows",
    value: (table) => table.rows,
    cell: (table) => (table.state === "loading" ? <Progress table={table} /> : formatCount(table.rows)),
    numeric: true,
    width: 190,
  },
  numberColumn("Lag", (table) => table.lagMs, formatDuration),
  {
    title: "Last change",
    value: (table) => table.lastChangeAt,
    cell: (table) => (table.lastChangeAt ? formatAge(table.lastChangeAt) : ABSENT),
    numeric: true,
    width: 120,
  },
  numberColumn("Stand-ins", (table) => table.standIns, formatCount, 110),
];

/** Errors name a remedy, so they stand whole below the table, where no column cuts them short. */
export function Tables({ tables }: { tables: Table[] }) {
  const troubled = tables.filter((table) => table.error);
  const hasStandIns = tables.some((table) => table.standIns > 0);
  return (
    <>
      <DataTable name="tables" rows={tables} columns={COLUMNS} defaultSort="Source" />
      {(troubled.length > 0 || hasStandIns) && (
        <div className="stack padded">
          {troubled.map(({ source, state, error }) => (
            <Notice key={source} tone={state === "halted" ? "bad" : "warn"}>
              <strong>{source}</strong>: {error}
            </Notice>
          ))}
          {hasStandIns && (
            <p className="muted small">
              A stand-in replaces a value that ClickHouse cannot hold, such as the last instant for infinity.
            </p>
          )}
        </div>
      )}
    </>
  );
}
