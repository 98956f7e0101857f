import "./cdc.css";
import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import { Panel } from "../components/Panel";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded, Notice } from "../components/States";
import { formatBytes, formatCount, formatDuration, sentenceCase } from "../view/format";
import { StateBadge } from "./StateBadge";
import { Tables, type Connector } from "./Tables";

const REFRESH_MS = 2000;

function figuresOf(connector: Connector): [string, string | null][] {
  const { mode, database, lagMs, waiting, connectState, retainedWalBytes, confirmedLsn } = connector;
  // Nothing is known of a file that was refused.
  if (!database) return [];
  return [
    ["Mode", sentenceCase(mode)],
    ["Database", database],
    ["Lag", formatDuration(lagMs)],
    ["Messages waiting", mode === "kafka" ? formatCount(waiting) : null],
    ["Kafka Connect", connectState && sentenceCase(connectState)],
    ["Retained WAL", retainedWalBytes === null ? null : formatBytes(retainedWalBytes)],
    ["Confirmed LSN", confirmedLsn],
  ];
}

function ConnectorPanel({ connector }: { connector: Connector }) {
  const { name, state, error, tables } = connector;
  const isActive = state === "starting" || state === "running";
  return (
    <Panel title={name} actions={<StateBadge state={state} />} className="connector">
      <div className="stack">
        {error && <Notice tone={state === "failed" || state === "stopped" ? "bad" : "warn"}>{error}</Notice>}
        <dl className="row wrap">
          {figuresOf(connector).map(
            ([label, value]) =>
              value && (
                <div key={label}>
                  <dt className="muted small">{label}</dt>
                  <dd>{value}</dd>
                </div>
              ),
          )}
        </dl>
        {tables.length === 0 && isActive && (
          <p className="muted">
            No table has come yet. <code>wadi cdc check {name}</code> tests the source.
          </p>
        )}
      </div>
      {tables.length > 0 && <Tables tables={tables} />}
    </Panel>
  );
}

const NO_CONNECTOR = (
  <Panel title="Connectors">
    <Empty title="No database is being copied">
      Put a Debezium connector file into the server&apos;s <code>connectors</code> directory, and its tables appear here
      as live copies. <code>deploy/connectors</code> has files for PostgreSQL, MySQL, MariaDB and SQL Server. PostgreSQL
      needs no Kafka.
    </Empty>
  </Panel>
);

export function CdcScreen() {
  const connectors = useQuery({ ...apiQuery("/cdc/connectors", {}), refetchInterval: REFRESH_MS });
  return (
    <div className="screen">
      <ScreenTitle title="Change data capture" />
      <Loaded query={connectors} empty={NO_CONNECTOR}>
        {(all) => all.map((connector) => <ConnectorPanel key={connector.name} connector={connector} />)}
      </Loaded>
    </div>
  );
}
