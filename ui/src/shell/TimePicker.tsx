import { ChevronDown, Clock } from "lucide-react";
import { useState, type FormEvent } from "react";
import { Popover } from "../components/Popover";
import { Notice } from "../components/States";
import { useClock } from "../view/clock";
import { isPreset, PRESETS, stateOfRange, windowOf, type TimeRange } from "../view/timeRange";
import { BROWSER_ZONE, useTimeRange } from "../view/useTimeRange";
import { useChangeView } from "../view/viewState";

function CustomRange({ onChoose }: { onChoose: (range: TimeRange) => void }) {
  const { range } = useTimeRange();
  const clock = useClock();
  const [from, setFrom] = useState(clock.toInput(windowOf(range).from));
  const [to, setTo] = useState(clock.toInput(windowOf(range).to));
  const window = { from: clock.fromInput(from), to: clock.fromInput(to) };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    onChoose(window);
  };
  return (
    <form className="stack" onSubmit={submit}>
      <label className="field">
        From
        <input type="datetime-local" required value={from} onChange={(event) => setFrom(event.target.value)} />
      </label>
      <label className="field">
        To
        <input type="datetime-local" required value={to} onChange={(event) => setTo(event.target.value)} />
      </label>
      {window.from >= window.to && <Notice tone="warn">The end must come after the start.</Notice>}
      <button className="button primary" disabled={!(window.from < window.to)}>
        Apply
      </button>
    </form>
  );
}

function ZoneField() {
  const { zone } = useTimeRange();
  const changeView = useChangeView();
  const zones = new Set([BROWSER_ZONE, "UTC", zone, ...Intl.supportedValuesOf("timeZone")]);
  return (
    <label className="field zone-field">
      Time zone
      <select value={zone} onChange={(event) => changeView({ tz: event.target.value })}>
        {[...zones].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

export function TimePicker() {
  const { range, zone } = useTimeRange();
  const clock = useClock();
  const changeView = useChangeView();
  const button = (
    <>
      <Clock />
      <span className="unseen">Time range:</span>
      {isPreset(range) ? range.label : clock.span(range.from, range.to)}
      <span className="muted small">{zone.split("/").at(-1)?.replaceAll("_", " ")}</span>
      <ChevronDown />
    </>
  );
  return (
    <Popover button={button}>
      {(close) => {
        const choose = (chosen: TimeRange) => {
          changeView(stateOfRange(chosen));
          close();
        };
        return (
          <div className="time-picker">
            <div>
              {PRESETS.map((preset) => (
                <button
                  key={preset.key}
                  className="menu-item"
                  aria-current={preset === range}
                  onClick={() => choose(preset)}
                >
                  {preset.label}
                </button>
              ))}
            </div>
            <CustomRange key={zone} onChoose={choose} />
            <ZoneField />
          </div>
        );
      }}
    </Popover>
  );
}
