import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, type CSSProperties, type KeyboardEvent, type ReactNode } from "react";

const HEAD_HEIGHT = 30;

export interface VirtualColumn<Row> {
  title: ReactNode;
  /** A grid track, such as 90px or minmax(0, 1fr). */
  track: string;
  numeric?: boolean;
  cell: (row: Row) => ReactNode;
}

interface Props<Row> {
  label: string;
  count: number;
  /** Undefined for a row that is still loading. */
  rowAt: (index: number) => Row | undefined;
  keyAt?: (index: number) => string;
  columns: (VirtualColumn<Row> | false)[];
  rowHeight?: number;
  minWidth?: number;
  /** Shown under a row's cells, across its whole width. */
  detail?: (row: Row) => ReactNode;
  /** Marked, and scrolled into view. */
  selectedIndex?: number;
  onVisible?: (first: number, last: number) => void;
}

function moveFocusByArrow(event: KeyboardEvent) {
  const row = (event.target as Element).closest(".virtual-row");
  const next = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
  const action = next?.querySelector<HTMLElement>(".row-action");
  if (!action) return;
  event.preventDefault();
  action.focus();
}

/** A table that draws only the rows in sight. */
export function VirtualTable<Row>(props: Props<Row>) {
  const { label, count, rowAt, keyAt, rowHeight = 33, minWidth, detail, selectedIndex, onVisible } = props;
  const columns = props.columns.filter((column) => column !== false);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: keyAt,
    overscan: 8,
    scrollMargin: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const last = items.at(-1)?.index ?? 0;
  useEffect(() => onVisible?.(first, last), [onVisible, first, last]);
  useEffect(() => {
    if (selectedIndex === undefined) return;
    const { startIndex = 0, endIndex = -1 } = virtualizer.range ?? {};
    const inSight = selectedIndex >= startIndex && selectedIndex <= endIndex;
    virtualizer.scrollToIndex(selectedIndex, { align: inSight ? "auto" : "center" });
  }, [virtualizer, selectedIndex]);

  const layout = { "--columns": columns.map(({ track }) => track).join(" "), "--row-height": `${rowHeight}px` };
  const classOf = (column: VirtualColumn<Row>) => `virtual-cell ${column.numeric ? "numeric" : ""}`;
  return (
    <div
      ref={scroller}
      className="virtual"
      role="table"
      aria-label={label}
      aria-rowcount={count + 1}
      tabIndex={0}
      style={layout as CSSProperties}
      onKeyDown={moveFocusByArrow}
    >
      <div className="virtual-head" role="row" aria-rowindex={1} style={{ minWidth }}>
        {columns.map((column, index) => (
          <div key={index} className={classOf(column)} role="columnheader">
            {column.title}
          </div>
        ))}
      </div>
      <div className="virtual-body" role="rowgroup" style={{ height: virtualizer.getTotalSize(), minWidth }}>
        {items.map(({ key, index, start }) => {
          const row = rowAt(index);
          const below = row && detail?.(row);
          return (
            <div
              key={key}
              ref={detail && virtualizer.measureElement}
              data-index={index}
              className={`virtual-row ${index === selectedIndex ? "selected" : ""}`}
              role="row"
              aria-rowindex={index + 2}
              style={{ transform: `translateY(${start - HEAD_HEIGHT}px)` }}
            >
              {columns.map((column, place) => (
                <div key={place} className={classOf(column)} role="cell">
                  {row === undefined ? place === 0 && <span className="muted">Loading…</span> : column.cell(row)}
                </div>
              ))}
              {below && (
                <div className="virtual-detail" role="cell">
                  {below}
                </div>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** An `onVisible` that asks for more when the end of a list comes near. */
export function whenNearEnd(count: number, loadMore: () => void) {
  return (_first: number, last: number) => {
    if (last >= count - 10) loadMore();
  };
}
