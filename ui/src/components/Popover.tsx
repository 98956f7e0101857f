import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";

interface Props {
  button: ReactNode;
  label?: string;
  className?: string;
  align?: "start" | "end";
  children: (close: () => void) => ReactNode;
}

export function Popover({ button, label, className = "button", align = "end", children }: Props) {
  const [open, setOpen] = useState(false);
  const anchor = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (!open) return;
    const closeIfOutside = (event: Event) => setOpen(!!anchor.current?.contains(event.target as Node));
    const listening = new AbortController();
    document.addEventListener("pointerdown", closeIfOutside, listening);
    document.addEventListener("focusin", closeIfOutside, listening);
    return () => listening.abort();
  }, [open]);

  const close = () => {
    opener.current?.focus();
    setOpen(false);
  };
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key === "Escape") close();
  };
  return (
    <div className="popover-anchor" ref={anchor} onKeyDown={closeOnEscape}>
      <button
        ref={opener}
        className={className}
        aria-label={label}
        title={label}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {button}
      </button>
      {open && <div className={`popover ${align}`}>{children(close)}</div>}
    </div>
  );
}
