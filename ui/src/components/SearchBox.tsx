import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";

const TYPING_PAUSE_MS = 250;

interface Props {
  label: string;
  placeholder: string;
  value: string;
  /** Called when typing pauses, and on Enter. */
  onChange: (value: string) => void;
}

export function SearchBox({ label, placeholder, value, onChange }: Props) {
  // Holds what is typed until it is handed over; then `value` rules again, as it must after Back.
  const [draft, setDraft] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => setDraft((typed) => (typed === value ? undefined : typed)), [value, draft]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const submit = (text: string, delayMs: number) => {
    clearTimeout(timer.current);
    setDraft(text);
    timer.current = window.setTimeout(() => onChange(text), delayMs);
  };
  return (
    <label className="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={draft ?? value}
        onChange={(event) => submit(event.target.value, TYPING_PAUSE_MS)}
        onKeyDown={(event) => event.key === "Enter" && submit(event.currentTarget.value, 0)}
      />
    </label>
  );
}
