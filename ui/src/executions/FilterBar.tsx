import { Chip } from "../components/Chip";
import { Toggles } from "../components/Choices";
import { lookOf } from "../components/Status";
import { shortClassName } from "../view/format";
import { useChangeView, useViewState } from "../view/viewState";
import { AddFilter } from "./AddFilter";
import { CHIP_NAMES, type ChipKey } from "./filters";

const STATUSES = ["FAILED", "COMPLETED", "RUNNING", "ABANDONED", "INCOMPLETE"];

function iconOf(status: string) {
  const { tone, Icon } = lookOf(status);
  return <Icon className={tone} />;
}

export function FilterBar() {
  const state = useViewState();
  const changeView = useChangeView();
  const remove = (key: ChipKey, value: string) =>
    changeView(key === "attr" ? { attr: state.attr?.filter((pair) => pair !== value) } : { [key]: undefined });
  return (
    <div className="row wrap">
      <Toggles
        label="Status"
        choices={STATUSES}
        value={state.status}
        icon={iconOf}
        onChange={(status) => changeView({ status })}
      />
      <AddFilter />
      {(Object.keys(CHIP_NAMES) as ChipKey[]).flatMap((key) =>
        [state[key] ?? []]
          .flat()
          .map((value) => (
            <Chip
              key={key + value}
              name={CHIP_NAMES[key]}
              value={shortClassName(value)}
              onRemove={() => remove(key, value)}
            />
          )),
      )}
    </div>
  );
}
