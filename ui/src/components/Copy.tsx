import { Check, Copy, X, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  label: string;
  text: () => string;
  icon?: LucideIcon;
  className?: string;
}

export function CopyButton({ label, text, icon: Icon = Copy, className = "button quiet" }: Props) {
  const [outcome, setOutcome] = useState<"Copied" | "The browser refused to copy">();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused to copy");
    }
    setTimeout(() => setOutcome(undefined), 2000);
  };
  return (
    <button className={className} aria-label={label} title={outcome ?? label} onClick={copy}>
      {outcome === undefined ? <Icon /> : outcome === "Copied" ? <Check className="good" /> : <X className="bad" />}
      <span className="unseen" role="status">
        {outcome}
      </span>
    </button>
  );
}

/** Shows `children` in place of the text, when given, and still copies the text as it is stored. */
export function CodeBlock({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="copyable">
      <pre className="code">{children ?? text}</pre>
      <CopyButton label="Copy" text={() => text} />
    </div>
  );
}
