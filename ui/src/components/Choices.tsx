import { useId, type KeyboardEvent, type ReactNode } from "react";
import { formatCount, sentenceCase } from "../view/format";

interface SegmentsProps<Key extends string> {
  label: string;
  choices: Record<Key, string>;
  value: Key;
  onChange: (value: Key) => void;
}

export function Segments<Key extends string>({ label, choices, value, onChange }: SegmentsProps<Key>) {
  return (
    <div className="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <button key={key} aria-pressed={key === value} onClick={() => onChange(key)}>
          {choices[key]}
        </button>
      ))}
    </div>
  );
}

export function Select<Key extends string>({ label, choices, value, onChange }: SegmentsProps<Key>) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value as Key)}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <option key={key} value={key}>
          {choices[key]}
        </option>
      ))}
    </select>
  );
}

interface TogglesProps {
  label: string;
  choices: string[];
  /** The chosen ones, between commas. */
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  icon?: (choice: string) => ReactNode;
}

export function Toggles({ label, choices, value, onChange, icon }: TogglesProps) {
  const chosen = value?.toUpperCase().split(",") ?? [];
  const toggle = (toggled: string) =>
    onChange(choices.filter((choice) => chosen.includes(choice) !== (choice === toggled)).join(",") || undefined);
  return (
    <div className="toggles" role="group" aria-label={label}>
      {choices.map((choice) => (
        <button key={choice} className="button" aria-pressed={chosen.includes(choice)} onClick={() => toggle(choice)}>
          {icon?.(choice)}
          {sentenceCase(choice)}
        </button>
      ))}
    </div>
  );
}

export interface Tab {
  key: string;
  label: string;
  count?: number | string;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: (Tab | false)[];
  /** The first tab stands in for an unknown one. */
  value: string | undefined;
  onChange: (key: string) => void;
}

export function Tabs({ label, tabs: offered, value, onChange }: TabsProps) {
  const id = useId();
  const tabs = offered.filter((tab) => tab !== false);
  const current = tabs.find(({ key }) => key === value) ?? tabs[0];
  const moveByArrow = (event: KeyboardEvent, index: number) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((index + step) % tabs.length);
    if (!next) return;
    onChange(next.key);
    document.getElementById(id + next.key)?.focus();
  };
  return (
    <>
      <div className="tabs" role="tablist" aria-label={label}>
        {tabs.map((tab, index) => (
          <button
            key={tab.key}
            id={id + tab.key}
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => onChange(tab.key)}
            onKeyDown={(event) => moveByArrow(event, index)}
          >
            {tab.label}
            {!!tab.count && (
              <span className="tag">{typeof tab.count === "number" ? formatCount(tab.count) : tab.count}</span>
            )}
          </button>
        ))}
      </div>
      <div key={current?.key} className="tab-panel" role="tabpanel" aria-labelledby={id + current?.key} tabIndex={0}>
        {current?.content}
      </div>
    </>
  );
}
