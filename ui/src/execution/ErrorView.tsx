import type { Execution, Step } from "../api/types";
import { CodeBlock } from "../components/Copy";
import { Highlight } from "../components/Highlight";
import { useViewState } from "../view/viewState";
import type { Message } from "./message";
import { Body } from "./MessageView";

/** Wraps anywhere but inside a frame's file name and line number. */
function FrameLine({ line, term }: { line: string; term: string | undefined }) {
  const place = /\([^()]*:\d+\)\s*$/.exec(line);
  return (
    <span className="frame-line">
      <Highlight text={line.slice(0, place?.index)} term={term} />
      {place && (
        <span className="frame-place">
          <Highlight text={place[0]} term={term} />
        </span>
      )}
    </span>
  );
}

/** What went wrong, and on which message. */
export function ErrorView({ failed, input }: { failed: Execution | Step; input: Message | undefined }) {
  const { errorType, errorMessage, errorStackTrace } = failed;
  const { q } = useViewState();
  return (
    <div className="stack padded error-view">
      <code className="bad strong">{errorType}</code>
      <p>
        <Highlight text={errorMessage ?? ""} term={q} />
      </p>
      {errorStackTrace && (
        <>
          <h3>Stack trace</h3>
          <CodeBlock text={errorStackTrace}>
            {errorStackTrace.split("\n").map((line, index) => (
              <FrameLine key={index} line={line} term={q} />
            ))}
          </CodeBlock>
        </>
      )}
      {input?.body && <Body heading="Input" message={input} />}
    </div>
  );
}
