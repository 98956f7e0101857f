import { numberColumn, type Column } from "../components/DataTable";
import { formatCount, formatDuration, formatPercent, percentOf } from "../view/format";

interface Measured {
  totalCount: number;
  failedCount: number;
  avgDurationMs: number | null;
  p99DurationMs: number | null;
}

const failures = (count: number | null) => <span className={count ? "bad" : "muted"}>{formatCount(count)}</span>;

/** The columns that applications, routes and steps share. */
export function measureColumns<Row extends Measured>(countTitle: string): Column<Row>[] {
  return [
    numberColumn(countTitle, (row) => row.totalCount, formatCount, 96),
    numberColumn("Failed", (row) => row.failedCount, failures, 72),
    numberColumn("Failure rate", (row) => percentOf(row.failedCount, row.totalCount), formatPercent, 96),
    numberColumn("Average", (row) => row.avgDurationMs, formatDuration, 82),
    numberColumn("p99", (row) => row.p99DurationMs, formatDuration, 76),
  ];
}
