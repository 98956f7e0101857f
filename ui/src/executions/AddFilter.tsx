import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useId, useState, type FormEvent, type InputHTMLAttributes } from "react";
import { apiQuery } from "../api/queries";
import { Select } from "../components/Choices";
import { Popover } from "../components/Popover";
import { instantsOf, windowOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { useChangeView, useScope, useViewState } from "../view/viewState";
import { CHIP_NAMES, type ChipKey } from "./filters";

interface FieldProps extends InputHTMLAttributes<HTMLInputElement> {
  label: string;
  suggestions?: string[];
  onText: (text: string) => void;
}

function Field({ label, suggestions = [], onText, ...input }: FieldProps) {
  const id = useId();
  return (
    <label className="field">
      {label}
      <input required autoComplete="off" list={id} onChange={(event) => onText(event.target.value)} {...input} />
      <datalist id={id}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </label>
  );
}

function FilterForm({ onDone }: { onDone: () => void }) {
  const [kind, setKind] = useState<ChipKey>("attr");
  const [key, setKey] = useState("");
  const [value, setValue] = useState("");
  const { attr = [] } = useViewState();
  const changeView = useChangeView();
  const isAttribute = kind === "attr";

  const within = { ...useScope(), ...instantsOf(windowOf(useTimeRange().range)) };
  const keys = useQuery({ ...apiQuery("/search/attributes/keys", { ...within, limit: 200 }), enabled: isAttribute });
  const values = useQuery({
    ...apiQuery("/search/attributes/values", { ...within, key, prefix: value }),
    enabled: isAttribute && key !== "" && !!keys.data?.includes(key),
  });

  const submit = (event: FormEvent) => {
    event.preventDefault();
    changeView(isAttribute ? { attr: [...new Set([...attr, `${key}:${value}`])] } : { [kind]: value });
    onDone();
  };
  return (
    <form className="stack" onSubmit={submit}>
      <Select label="Filter by" choices={CHIP_NAMES} value={kind} onChange={setKind} />
      {isAttribute && <Field label="Key" value={key} onText={setKey} suggestions={keys.data} />}
      <Field
        label="Value"
        value={value}
        onText={setValue}
        suggestions={isAttribute ? values.data : []}
        {...(kind.endsWith("Ms") && { type: "number", min: 0 })}
      />
      <button className="button primary">Add</button>
    </form>
  );
}

export function AddFilter() {
  return (
    <Popover
      button={
        <>
          <Plus />
          Filter
        </>
      }
      className="button add-filter"
      align="start"
    >
      {(close) => <FilterForm onDone={close} />}
    </Popover>
  );
}
