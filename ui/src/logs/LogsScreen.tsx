import { get } from "../api/client";
import { PAGE_SIZE, pageAfter, usePages, windowAt } from "../api/usePages";
import { Chip } from "../components/Chip";
import { Toggles } from "../components/Choices";
import { ScreenTitle } from "../components/ScreenTitle";
import { SearchBox } from "../components/SearchBox";
import { Empty, Loaded } from "../components/States";
import { counted } from "../view/format";
import { instantsOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { useChangeView, useViewState } from "../view/viewState";
import { LogTable } from "./LogTable";

const LEVELS = ["ERROR", "WARN", "INFO", "DEBUG"];

export function LogsScreen() {
  const { env, app, q = "", level, instance } = useViewState();
  const changeView = useChangeView();
  const { range } = useTimeRange();
  const filter = { environment: env, application: app, q: q.trim(), level, instanceId: instance };
  const logs = usePages(["logs", filter, range], async (place, signal) => {
    const window = windowAt(place, range);
    const { timeFrom: from, timeTo: to } = instantsOf(window);
    return pageAfter(
      await get("/logs", { ...filter, from, to, limit: PAGE_SIZE, cursor: place.cursor }, signal),
      window,
    );
  });
  return (
    <div className="screen fixed">
      <ScreenTitle title="Logs">
        <SearchBox
          label="Search logs"
          placeholder="Any part of a message, logger name or stack trace"
          value={q}
          onChange={(text) => changeView({ q: text }, { replace: q !== "" })}
        />
        {instance && <Chip name="Instance" value={instance} onRemove={() => changeView({ instance: undefined })} />}
        <Toggles label="Level" choices={LEVELS} value={level} onChange={(chosen) => changeView({ level: chosen })} />
      </ScreenTitle>
      <section className="panel clipped fill" aria-label="Results">
        <Loaded
          query={logs}
          empty={
            <Empty title="No log line matches">
              Widen the time range or remove a filter. Applications send logs over OTLP or HTTP.
            </Empty>
          }
        >
          {(lines) => (
            <LogTable key={JSON.stringify([filter, range])} logs={lines} term={filter.q} loadMore={logs.loadMore} />
          )}
        </Loaded>
        <div className="list-foot" role="status">
          {logs.data && counted(logs.data.length, "line") + (logs.next ? " so far" : "")}
        </div>
      </section>
    </div>
  );
}
