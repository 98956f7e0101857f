import "./system.css";

import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import { CodeBlock } from "../components/Copy";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { useClock } from "../view/clock";

const MOST_REJECTS = 100;

export function Rejects() {
  const rejects = useQuery(apiQuery("/rejects", { limit: MOST_REJECTS }));
  const clock = useClock();
  return (
    <Panel title="Rejected records" hint={rejects.data?.length === MOST_REJECTS && `The latest ${MOST_REJECTS}`}>
      <Loaded query={rejects} empty={<Empty title="No record has been rejected" />}>
        {(rows) => (
          <div className="table-scroll">
            {rows.map(({ receivedAt, feed, position, code, reason, payload }, index) => (
              <details key={index} className="reject">
                <summary>
                  <span className="instant">{clock.second(receivedAt)}</span>
                  <span className="strong">{feed}</span>
                  <span className="tag">{code}</span>
                  {reason}
                </summary>
                <p className="muted small">The start of the record at position {position}, with secrets masked:</p>
                <CodeBlock text={payload} />
              </details>
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
