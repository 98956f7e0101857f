import { diffLines } from "diff";
import { useMemo } from "react";
import { CodeBlock } from "../components/Copy";
import { Facts } from "../components/Facts";
import { Highlight } from "../components/Highlight";
import { Empty } from "../components/States";
import { useViewState } from "../view/viewState";
import { indented, sortedHeaders, type Message } from "./message";

const DIFF_TIMEOUT_MS = 300;

function NotRecorded({ title }: { title: string }) {
  return (
    <Empty title={title}>
      Wadi's agent records bodies and headers as <code>wadi.capture</code> tells it to.
    </Empty>
  );
}

export function Body({ heading, message: { body, source } }: { heading: string; message: Message }) {
  const { q } = useViewState();
  return (
    <>
      <h3>
        {heading} {source && <span className="muted aside">{source}</span>}
      </h3>
      {body ? (
        <CodeBlock text={body}>
          <Highlight text={indented(body)} term={q} />
        </CodeBlock>
      ) : (
        <p className="muted">Empty</p>
      )}
    </>
  );
}

export function MessageView({ title, message }: { title: string; message: Message | undefined }) {
  const { q } = useViewState();
  if (!message) return <NotRecorded title={`No ${title} was recorded`} />;
  const headers = sortedHeaders(message);
  return (
    <div className="stack padded">
      <Body heading="Body" message={message} />
      {headers.length > 0 && (
        <>
          <h3>Headers</h3>
          <Facts className="mono" facts={headers.map(([name, value]) => [name, <Highlight text={value} term={q} />])} />
        </>
      )}
    </div>
  );
}

function Diff({ before, after }: { before: string; after: string }) {
  const changes = useMemo(() => {
    const [old, now] = [before && `${before}\n`, after && `${after}\n`];
    const replaced = [
      { value: old, removed: true, added: false },
      { value: now, removed: false, added: true },
    ];
    return diffLines(old, now, { timeout: DIFF_TIMEOUT_MS }) ?? replaced;
  }, [before, after]);
  if (before === after) return <p className="muted">Unchanged</p>;
  return (
    <pre className="code diff">
      {changes.map(({ value, added, removed }, index) => {
        const Block = added ? "ins" : removed ? "del" : "span";
        const sign = added ? "+" : removed ? "−" : " ";
        return <Block key={index}>{value.replace(/[^\n]*\n/g, (line) => `${sign} ${line}`)}</Block>;
      })}
    </pre>
  );
}

const headerLines = (message: Message) =>
  sortedHeaders(message)
    .map((pair) => pair.join(": "))
    .join("\n");

export function MessageDiff({ input, output }: { input: Message | undefined; output: Message | undefined }) {
  if (!input || !output) return <NotRecorded title="A diff needs both the input and the output" />;
  return (
    <div className="stack padded">
      <h3>Body</h3>
      <Diff before={indented(input.body ?? "")} after={indented(output.body ?? "")} />
      <h3>Headers</h3>
      <Diff before={headerLines(input)} after={headerLines(output)} />
    </div>
  );
}
