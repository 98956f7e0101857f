import { useQuery } from "@tanstack/react-query";
import { BookOpen } from "lucide-react";
import { ApiError, get, type Reply } from "../api/client";
import { apiQuery } from "../api/queries";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Meter } from "../components/Figures";
import { Panel } from "../components/Panel";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded, Notice } from "../components/States";
import { StatusBadge } from "../components/Status";
import { formatBytes, formatCount, formatDuration, sumOf } from "../view/format";
import { Rejects } from "./Rejects";

type Feed = Reply<"/status">["feeds"][number];
type Table = Reply<"/storage">["tables"][number];

const COMPONENTS = { clickhouse: "ClickHouse", ingestion: "Ingestion" };

/** A server that is down answers 503, with the same body. */
async function readHealth({ signal }: { signal: AbortSignal }) {
  try {
    return await get("/health", {}, signal);
  } catch (error) {
    if (error instanceof ApiError && error.body.components) return error.body as Reply<"/health">;
    throw error;
  }
}

const FEED_COLUMNS: Column<Feed>[] = [
  { title: "Feed", value: (feed) => feed.name },
  numberColumn("Received", (feed) => feed.received, formatCount, 130),
  numberColumn("Stored", (feed) => feed.stored, formatCount, 130),
  numberColumn("Waiting", (feed) => feed.waiting, formatCount, 110),
  numberColumn("Duplicate", (feed) => feed.duplicate, formatCount, 110),
  numberColumn("Rejected", (feed) => feed.rejected, formatCount, 110),
  numberColumn("Lag", (feed) => feed.lagMs, formatDuration, 110),
];

function Feeds() {
  const status = useQuery(apiQuery("/status", {}));
  const { lastError, damagedBytes } = status.data ?? {};
  return (
    <>
      {lastError && <Notice tone="warn">Last error: {lastError}</Notice>}
      {!!damagedBytes && (
        <Notice tone="bad">{formatBytes(damagedBytes)} of the spool were damaged and could not be read.</Notice>
      )}
      <Panel title="Feeds" hint="Received = stored + waiting + duplicate + rejected">
        <Loaded query={{ ...status, data: status.data?.feeds }} empty={<Empty title="No feed is in use" />}>
          {(feeds) => <DataTable name="feeds" rows={feeds} columns={FEED_COLUMNS} />}
        </Loaded>
      </Panel>
    </>
  );
}

function DiskUse() {
  const storage = useQuery(apiQuery("/storage", {}));
  const { tables, spoolBytes, freeBytes } = storage.data ?? {};
  const total = sumOf(tables ?? [], (table) => table.bytes);
  const columns: Column<Table>[] = [
    { title: "Table", value: (table) => `${table.database}.${table.table}` },
    numberColumn("Rows", (table) => table.rows, formatCount, 130),
    numberColumn("Parts", (table) => table.parts, formatCount, 110),
    numberColumn(
      "Size",
      (table) => table.bytes,
      (bytes) => (
        <>
          {formatBytes(bytes)}
          <Meter value={bytes} most={total} />
        </>
      ),
      220,
    ),
  ];
  return (
    <Panel
      title="Disk use"
      hint={
        tables &&
        `${formatBytes(total)} in tables · ${formatBytes(spoolBytes)} in the spool · ${formatBytes(freeBytes)} free`
      }
    >
      <Loaded query={{ ...storage, data: tables }} empty={<Empty title="Nothing is stored yet" />}>
        {(rows) => <DataTable name="disk" rows={rows} columns={columns} defaultSort="-Size" />}
      </Loaded>
    </Panel>
  );
}

export function SystemScreen() {
  const health = useQuery({ queryKey: ["health"], queryFn: readHealth });
  const components = (["clickhouse", "ingestion"] as const).flatMap((key) =>
    health.data?.components && !health.error ? [{ name: COMPONENTS[key], ...health.data.components[key] }] : [],
  );
  return (
    <div className="screen">
      <ScreenTitle title="System">
        {components.map(({ name, status }) => (
          <span key={name} className="row muted health">
            {name} <StatusBadge status={status} />
          </span>
        ))}
        <a className="button push" href="/api/v1/swagger-ui">
          <BookOpen />
          API reference
        </a>
      </ScreenTitle>
      {components.map(
        ({ name, error }) =>
          error && (
            <Notice key={name} tone="bad">
              {name}: {error}
            </Notice>
          ),
      )}
      <Feeds />
      <Rejects />
      <DiskUse />
    </div>
  );
}
