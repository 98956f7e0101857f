import { Box, LoaderCircle, Search, Workflow } from "lucide-react";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { Highlight } from "../components/Highlight";
import { StatusIcon } from "../components/Status";
import { stateOfExecution } from "../execution/choice";
import { MatchText } from "../executions/MatchText";
import { useExecutionSearch } from "../executions/useExecutionSearch";
import { useClock } from "../view/clock";
import { LONGEST_PRESET, stateOfRange } from "../view/timeRange";
import { useOpenScreen, type Screen, type ViewState } from "../view/viewState";
import { useMenu } from "./screens";
import { useCatalog } from "./useCatalog";

const TYPING_PAUSE_MS = 200;
const MOST_EXECUTIONS = 8;
const MOST_PLACES = 7;

interface Option {
  key: string;
  to: Screen;
  change?: ViewState;
  content: ReactNode;
}

function usePlaceOptions(term: string): Option[] {
  const catalog = useCatalog().data ?? [];
  const menu = useMenu();
  const places = [
    ...menu.map(({ to, label, Icon }) => ({ to, name: label, Icon, where: "Screen", change: undefined })),
    ...catalog.flatMap(({ environment: env, slug: app, routes }) => [
      { to: "/" as const, name: app, Icon: Box, where: env, change: { env, app, route: undefined } },
      ...routes.map(({ routeId: route }) => ({
        to: "/routes" as const,
        name: route,
        Icon: Workflow,
        where: `${env} / ${app}`,
        change: { env, app, route },
      })),
    ]),
  ];
  return places
    .filter(({ name }) => name.toLowerCase().includes(term.toLowerCase()))
    .slice(0, MOST_PLACES)
    .map(({ to, change, name, Icon, where }) => ({
      key: `${where}/${name}`,
      to,
      change,
      content: (
        <>
          <Icon />
          <span className="clip">
            <Highlight text={name} term={term} />
          </span>
          <span className="muted small push">{where}</span>
        </>
      ),
    }));
}

function useExecutionOptions(typed: string) {
  const [term, setTerm] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setTerm(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const clock = useClock();
  const search = useExecutionSearch({
    filter: {},
    range: LONGEST_PRESET,
    term,
    anyHitWillDo: true,
    enabled: term !== "",
  });
  const hits = term === typed ? (search.data ?? []) : [];
  const options = hits.slice(0, MOST_EXECUTIONS).map((hit): Option => {
    const change = { ...stateOfExecution(hit), q: term };
    return {
      key: JSON.stringify(change),
      to: "/execution",
      change,
      content: (
        <>
          <StatusIcon status={hit.status} />
          <span className="strong">{hit.routeId}</span>
          <span className="clip grow">
            {hit.match ? <MatchText match={hit.match} /> : <code className="muted">{hit.executionId}</code>}
          </span>
          <span className="muted small">{clock.second(hit.startTime)}</span>
        </>
      ),
    };
  });
  return { options, busy: term !== typed || search.isSearching, error: search.error };
}

function listAllOption(term: string): Option {
  return {
    key: "all",
    to: "/executions",
    change: { env: undefined, app: undefined, route: undefined, q: term, ...stateOfRange(LONGEST_PRESET) },
    content: (
      <>
        <Search />
        <span className="clip">List all executions with “{term}”</span>
      </>
    ),
  };
}

function SearchDialog({ onClose }: { onClose: () => void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const [text, setText] = useState("");
  const [activeKey, setActiveKey] = useState<string>();
  const openScreen = useOpenScreen();
  const term = text.trim();
  const executions = useExecutionOptions(term);
  const options = [...usePlaceOptions(term), ...executions.options, ...(term ? [listAllOption(term)] : [])];
  const active = Math.max(
    options.findIndex(({ key }) => key === activeKey),
    0,
  );

  const choose = (option: Option | undefined) => {
    if (option) openScreen(option.to, option.change);
    dialog.current?.close();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) setActiveKey(options.at((active + step) % options.length)?.key);
    else if (event.key === "Enter") choose(options[active]);
    else return;
    event.preventDefault();
  };
  const progress = executions.busy ? "Searching…" : executions.options.length === 0 && "No execution matches.";
  return (
    <dialog
      ref={dialog}
      className="quick-search"
      aria-label="Search"
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && choose(undefined)}
    >
      <div className="row quick-search-input">
        {executions.busy ? <LoaderCircle className="spin" /> : <Search />}
        <input
          role="combobox"
          aria-label="Search everything"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={`${id}-${active}`}
          placeholder="An id, an order number, an application or a route"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul id={id} role="listbox" aria-label="Results">
        {options.map((option, index) => (
          <li
            key={option.key}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            onClick={() => choose(option)}
          >
            {option.content}
          </li>
        ))}
      </ul>
      <div className="list-foot">
        <span className="clip grow" role="status">
          {executions.error?.message ?? ((term && progress) || "Searches every application, 30 days back.")}
        </span>
        <kbd>↑ ↓</kbd> choose <kbd>Enter</kbd> open <kbd>Esc</kbd> close
      </div>
    </dialog>
  );
}

export function QuickSearch() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const openOnShortcut = (event: globalThis.KeyboardEvent) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    document.addEventListener("keydown", openOnShortcut);
    return () => document.removeEventListener("keydown", openOnShortcut);
  }, []);
  return (
    <>
      <button className="button quick-search-button" aria-keyshortcuts="Control+K" onClick={() => setOpen(true)}>
        <Search />
        Find an id or key
        <kbd className="push">Ctrl K</kbd>
      </button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
