/** Marks each place where `term` occurs, in any case. */
export function Highlight({ text, term }: { text: string; term: string | undefined }) {
  if (!term) return text;
  const pattern = new RegExp(`(${term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu");
  return text.split(pattern).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}
