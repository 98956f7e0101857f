import "./executions.css";

import { LoaderCircle } from "lucide-react";
import { useRangeQuery } from "../api/queries";
import { throughputChart } from "../charts/executionSeries";
import { TimeChart } from "../charts/TimeChart";
import { Select } from "../components/Choices";
import { ScreenTitle } from "../components/ScreenTitle";
import { SearchBox } from "../components/SearchBox";
import { Empty, Loaded, Loading } from "../components/States";
import { useClock } from "../view/clock";
import { counted } from "../view/format";
import { LONGEST_PRESET, stateOfRange } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { ViewLink } from "../view/ViewLink";
import { useChangeView, useScope } from "../view/viewState";
import { ExecutionTable } from "./ExecutionTable";
import { ExportButton } from "./ExportButton";
import { FilterBar } from "./FilterBar";
import { SEARCH_PLACES, SORTS, useSearchState } from "./filters";
import { useExecutionSearch } from "./useExecutionSearch";

function Volume() {
  const query = useRangeQuery("/search/stats/timeseries", useScope(), { bucketed: true });
  return (
    <section className="panel volume" aria-label="Volume">
      <Loaded query={query}>
        {({ buckets }) => <TimeChart label="Executions before filters" data={throughputChart(buckets)} />}
      </Loaded>
      <span className="muted volume-note">Before filters. Drag or click to zoom.</span>
    </section>
  );
}

function NoHits() {
  const { range } = useTimeRange();
  return (
    <Empty title="No execution matches">
      Remove a filter
      {range !== LONGEST_PRESET && (
        <>
          , or <ViewLink change={stateOfRange(LONGEST_PRESET)}>search the last 30 days</ViewLink>
        </>
      )}
      .
    </Empty>
  );
}

function Results() {
  const { filter, term, place } = useSearchState();
  const { range } = useTimeRange();
  const clock = useClock();
  const search = useExecutionSearch({ filter, range, term, place });
  const count = search.data?.length ?? 0;
  return (
    <section className="panel clipped fill" aria-label="Results">
      <Loaded query={search} empty={search.isSearching && term ? <Loading /> : <NoHits />}>
        {(executions) => (
          <ExecutionTable
            key={JSON.stringify([filter, range, term, place])}
            executions={executions}
            term={term}
            loadMore={search.loadMore}
          />
        )}
      </Loaded>
      <div className="list-foot" role="status">
        {search.data && counted(count, "execution") + (search.hasMore ? " so far" : "")}
        <span className="push">
          {search.scannedBackTo && `Substrings searched back to ${clock.minute(search.scannedBackTo)}`}
        </span>
        {search.isSearching && <LoaderCircle className="spin" role="img" aria-label="Searching" aria-hidden={false} />}
      </div>
    </section>
  );
}

export function ExecutionsScreen() {
  const { filter, term, place, typed } = useSearchState();
  const changeView = useChangeView();
  return (
    <div className="screen fixed">
      <ScreenTitle title="Executions">
        <SearchBox
          label="Search executions"
          placeholder="Any part of an id, attribute, body, header or error"
          value={typed}
          onChange={(q) => changeView({ q }, { replace: term !== "" })}
        />
        <Select
          label="Where to search"
          choices={SEARCH_PLACES}
          value={place}
          onChange={(chosen) => changeView({ in: chosen })}
        />
        <Select label="Order" choices={SORTS} value={filter.sort} onChange={(sort) => changeView({ sort })} />
        <ExportButton />
      </ScreenTitle>
      <FilterBar />
      <Volume />
      <Results />
    </div>
  );
}
