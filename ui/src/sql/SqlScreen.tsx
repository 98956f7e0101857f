import "./sql.css";

import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState, type KeyboardEvent } from "react";
import { useMayManage } from "../access/session";
import { SETTLED } from "../api/queries";
import { CodeBlock } from "../components/Copy";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loading, Notice } from "../components/States";
import { VirtualTable } from "../components/VirtualTable";
import { counted, formatDuration, sumOf } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useChangeView, useViewState } from "../view/viewState";
import { EXAMPLES } from "./examples";
import { NULL_TEXT, runQuery, type ResultTable } from "./runQuery";

const NUMERIC_TYPE = /^(Nullable\(|LowCardinality\()*(U?Int|Float|Decimal)/;
const ROWS_THAT_SET_WIDTHS = 100;

function Rows({ meta, data }: ResultTable) {
  if (data.length === 0) return <Empty title="The query gave no rows" />;
  const sample = data.slice(0, ROWS_THAT_SET_WIDTHS);
  const widths = meta.map(({ name }, column) => {
    const longest = Math.max(name.length, ...sample.map((row) => row[column]?.length ?? 0));
    return Math.min(30 + longest * 7.5, 520);
  });
  const columns = meta.map(({ name, type }, column) => ({
    title: <span title={type}>{name}</span>,
    track: `minmax(${widths[column]}px, ${widths[column]}fr)`,
    numeric: NUMERIC_TYPE.test(type),
    cell: (row: string[]) => (
      <code title={row[column]}>{row[column] === NULL_TEXT ? <i className="muted">NULL</i> : row[column]}</code>
    ),
  }));
  return (
    <VirtualTable
      label="Rows"
      count={data.length}
      rowAt={(index) => data[index]}
      columns={columns}
      rowHeight={29}
      minWidth={sumOf(widths, (width) => width)}
    />
  );
}

function Editor({ query, onRun }: { query: string; onRun: (query: string) => void }) {
  const [text, setText] = useState(query);
  const [shown, setShown] = useState(query);
  if (shown !== query) {
    setShown(query);
    setText(query);
  }
  const runOnShortcut = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun(text);
  };
  return (
    <>
      <textarea
        className="mono sql-editor"
        aria-label="Query"
        placeholder="SELECT count() FROM executions"
        rows={7}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={runOnShortcut}
      />
      <div className="row">
        <button
          className="button primary"
          aria-keyshortcuts="Control+Enter"
          disabled={!text.trim()}
          onClick={() => onRun(text)}
        >
          <Play />
          Run
        </button>
        <kbd className="muted">Ctrl Enter</kbd>
        <span className="muted push">Examples</span>
        {Object.entries(EXAMPLES).map(([name, example]) => (
          <ViewLink key={name} change={{ query: example }} className="button" onClick={() => setText(example)}>
            {name}
          </ViewLink>
        ))}
      </div>
    </>
  );
}

function Workbench() {
  const { query = "" } = useViewState();
  const changeView = useChangeView();
  const result = useQuery({
    queryKey: ["sql", query],
    queryFn: ({ signal }) => runQuery(query, signal),
    enabled: query.trim() !== "",
    ...SETTLED,
    gcTime: 0,
  });
  const run = (text: string) => (text === query && text.trim() ? void result.refetch() : changeView({ query: text }));

  const outcome = () => {
    if (result.isFetching) return <Loading />;
    if (result.error)
      return (
        <div className="padded mono sql-output">
          <Notice tone="bad">{result.error.message}</Notice>
        </div>
      );
    if (!result.data)
      return <Empty title="Run a query to see its rows">The time range and the scope above do not apply here.</Empty>;
    const { table, output, elapsedMs } = result.data;
    return (
      <>
        {table ? (
          <Rows {...table} />
        ) : (
          <div className="padded fill sql-output">
            <CodeBlock text={output} />
          </div>
        )}
        <div className="list-foot" role="status">
          {table ? counted(table.data.length, "row") : "Answered"} in {formatDuration(elapsedMs)}
        </div>
      </>
    );
  };
  return (
    <div className="screen fixed">
      <ScreenTitle title="SQL">
        <span className="muted">One read-only ClickHouse query</span>
      </ScreenTitle>
      <Editor query={query} onRun={run} />
      <section className="panel clipped fill" aria-label="Result">
        {outcome()}
      </section>
    </div>
  );
}

export function SqlScreen() {
  return useMayManage() ? (
    <Workbench />
  ) : (
    <Empty title="SQL needs an admin's token">You are signed in as a viewer.</Empty>
  );
}
