import "./logs.css";

import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Log } from "../api/types";
import { CodeBlock } from "../components/Copy";
import { Facts } from "../components/Facts";
import { Highlight } from "../components/Highlight";
import { VirtualTable, whenNearEnd, type VirtualColumn } from "../components/VirtualTable";
import { useClock } from "../view/clock";
import { ViewLink } from "../view/ViewLink";
import { scopeOf } from "../view/viewState";

const TONES: Record<string, string> = { FATAL: "bad", ERROR: "bad", WARN: "warn", INFO: "info" };

/** A line has no id, and its place changes as newer ones arrive. */
const identityOf = (log: Log) =>
  JSON.stringify([log.timestamp, log.instanceId, log.threadName, log.exchangeId, log.message]);

function LogDetails({ log, term }: { log: Log; term?: string }) {
  const executions = (id: string | null) =>
    id && (
      <ViewLink to="/executions" change={{ ...scopeOf(log), q: id }}>
        {id}
      </ViewLink>
    );
  const text = [log.message, log.stackTrace].filter(Boolean).join("\n");
  return (
    <div className="stack log-details">
      <CodeBlock text={text}>
        <Highlight text={text} term={term} />
      </CodeBlock>
      <Facts
        className="mono"
        facts={[
          ["Logger", log.loggerName && <Highlight text={log.loggerName} term={term} />],
          ["Thread", log.threadName],
          ["Instance", log.instanceId],
          ["Exchange", executions(log.exchangeId)],
          ["Trace", executions(log.traceId)],
          ...Object.entries(log.mdc),
        ]}
      />
    </div>
  );
}

interface Props {
  logs: Log[];
  term?: string;
  narrow?: boolean;
  loadMore: () => void;
}

export function LogTable({ logs, term, narrow, loadMore }: Props) {
  const clock = useClock();
  const [opened, setOpened] = useState<string>();
  const isOpen = (log: Log) => identityOf(log) === opened;
  const columns: (VirtualColumn<Log> | false)[] = [
    {
      title: "Time",
      track: "172px",
      cell: (log) => (
        <button
          className="row row-action instant log-time"
          aria-expanded={isOpen(log)}
          onClick={() => setOpened(isOpen(log) ? undefined : identityOf(log))}
        >
          {isOpen(log) ? <ChevronDown /> : <ChevronRight />}
          {clock.millisecond(log.timestamp)}
        </button>
      ),
    },
    {
      title: "Level",
      track: "70px",
      cell: ({ level }) => <span className={`badge log-level ${TONES[level] ?? "neutral"}`}>{level}</span>,
    },
    !narrow && { title: "Application", track: "140px", cell: ({ applicationId }) => applicationId },
    {
      title: "Message",
      track: "minmax(0, 1fr)",
      cell: ({ message }) => (
        <code>
          <Highlight text={message ?? ""} term={term} />
        </code>
      ),
    },
  ];
  return (
    <VirtualTable
      label="Log lines"
      count={logs.length}
      rowAt={(index) => logs[index]}
      columns={columns}
      rowHeight={29}
      detail={(log) => isOpen(log) && <LogDetails log={log} term={term} />}
      onVisible={whenNearEnd(logs.length, loadMore)}
    />
  );
}
