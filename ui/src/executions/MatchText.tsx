import type { Match } from "../api/types";

/** Keeps the match itself in sight on a narrow line. */
const MOST_BEFORE = 28;

export function MatchText({ match: { field, processorId, before, text, after } }: { match: Match }) {
  const place = field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return (
    <>
      <span className="tag">{processorId ? `${processorId} · ${place}` : place}</span>{" "}
      <code className="muted">
        {before.length > MOST_BEFORE ? `…${before.slice(-MOST_BEFORE)}` : before}
        <mark>{text}</mark>
        {after}
      </code>
    </>
  );
}
