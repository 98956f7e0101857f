import { Chip } from "../components/Chip";
import { Segments } from "../components/Choices";
import { ScreenTitle } from "../components/ScreenTitle";
import { SearchBox } from "../components/SearchBox";
import { useChangeView } from "../view/viewState";
import { CsvButton } from "./CsvButton";
import { History } from "./History";
import { useCallView } from "./measures";
import { Rankings } from "./Rankings";
import { Traffic } from "./Traffic";

function Reports() {
  const { measure, split, cellId } = useCallView();
  const changeView = useChangeView();
  return (
    <>
      <div className="row">
        <Segments
          label="Split the charts by"
          choices={{ serviceType: "By service", radioAccessType: "By radio type" }}
          value={split}
          onChange={(chosen) => changeView({ split: chosen }, { replace: true })}
        />
        <div className="row push">
          <CsvButton name="traffic" path="/cdr/reports/traffic" values={{ cellId }} />
        </div>
      </div>
      <Traffic />
      <div className="row">
        <Segments
          label="Rank by"
          choices={{ sessions: "Most sessions", minutes: "Most minutes", bytes: "Most bytes" }}
          value={measure}
          onChange={(chosen) => changeView({ measure: chosen }, { replace: true })}
        />
      </div>
      <Rankings />
    </>
  );
}

export function CallsScreen() {
  const { number, cellId } = useCallView();
  const changeView = useChangeView();
  return (
    <div className="screen">
      <ScreenTitle title="Call records">
        <SearchBox
          label="Subscriber"
          placeholder="A phone number, for its history"
          value={number}
          onChange={(text) => changeView({ number: text }, { replace: number !== "" })}
        />
        {cellId && <Chip name="Cell" value={cellId} onRemove={() => changeView({ cell: undefined })} />}
      </ScreenTitle>
      {number.trim() ? <History number={number.trim()} cellId={cellId} /> : <Reports />}
    </div>
  );
}
