import type { ComponentProps } from "react";
import { useRangeQuery } from "../api/queries";
import type { CallTotals } from "../api/types";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { ABSENT } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { CsvButton } from "./CsvButton";
import { MEASURES, useCallView } from "./measures";

const SHOWN_ROWS = 10;
const SAVED_ROWS = 100_000;

interface Props<Row> {
  title: string;
  name: "cells" | "subscribers" | "causes";
  query: ComponentProps<typeof Loaded<{ data: Row[] }>>["query"];
  column: Column<Row>;
}

function Ranking<Row extends CallTotals>({ title, name, query, column }: Props<Row>) {
  const { measure: sort, cellId } = useCallView();
  const { title: measured, valueOf, format } = MEASURES[sort];
  return (
    <Panel
      title={title}
      actions={<CsvButton name={name} path={`/cdr/reports/${name}`} values={{ sort, cellId, limit: SAVED_ROWS }} />}
    >
      <Loaded query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <DataTable name={name} rows={data} columns={[column, numberColumn<Row>(measured, valueOf, format)]} />
          ) : (
            <Empty title="Nothing in this time range" />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function Rankings() {
  const { measure: sort, cellId } = useCallView();
  const values = { sort, cellId, limit: SHOWN_ROWS };
  const cells = useRangeQuery("/cdr/reports/cells", values);
  const subscribers = useRangeQuery("/cdr/reports/subscribers", values);
  const causes = useRangeQuery("/cdr/reports/causes", values);
  return (
    <div className="columns">
      <Ranking
        title="Busiest cells"
        name="cells"
        query={cells}
        column={{
          title: "Cell",
          cell: ({ cellId: cell }) => (cell ? <ViewLink change={{ cell }}>{cell}</ViewLink> : ABSENT),
        }}
      />
      <Ranking
        title="Top subscribers"
        name="subscribers"
        query={subscribers}
        column={{ title: "Number", cell: ({ msisdn }) => <ViewLink change={{ number: msisdn }}>{msisdn}</ViewLink> }}
      />
      <Ranking
        title="Termination causes"
        name="causes"
        query={causes}
        column={{ title: "Cause", value: (row) => row.terminationCause || null }}
      />
    </div>
  );
}
