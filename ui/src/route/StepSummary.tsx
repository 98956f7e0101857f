import { X } from "lucide-react";
import { useRangeQuery } from "../api/queries";
import type { DiagramNode, DiagramVersion, StepMetrics } from "../api/types";
import { CodeBlock } from "../components/Copy";
import { Facts } from "../components/Facts";
import { Panel } from "../components/Panel";
import { Loaded } from "../components/States";
import { useStepTitles } from "../diagram/useDiagram";
import { useClock } from "../view/clock";
import { formatCount, formatDuration, formatPercent, percentOf } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useScope, useViewState } from "../view/viewState";

interface Props {
  nodes: DiagramNode[];
  slowest: StepMetrics | undefined;
  version: DiagramVersion | undefined;
}

function Definition({ node }: { node: DiagramNode }) {
  return (
    <>
      <h3>Definition</h3>
      <Facts
        facts={[
          ["Type", node.type],
          ["Label", node.label === node.endpointUri || node.label === node.type ? null : node.label],
        ]}
      />
      {node.endpointUri && <CodeBlock text={node.endpointUri} />}
    </>
  );
}

function VersionFacts({ version }: { version: DiagramVersion }) {
  const clock = useClock();
  return (
    <>
      <h3>This version</h3>
      <Facts
        facts={[
          ["First seen", clock.minute(version.firstSeen)],
          ["Last seen", clock.minute(version.lastSeen)],
          [
            "Instances",
            version.instanceIds.length > 0 ? version.instanceIds.map((id) => <div key={id}>{id}</div>) : null,
          ],
        ]}
      />
    </>
  );
}

/** The figures of the selected step, or else of the route. */
export function StepSummary({ nodes, slowest, version }: Props) {
  const { node: processorId } = useViewState();
  const stats = useRangeQuery("/search/stats", { ...useScope(), processorId });
  const node = nodes.find(({ id }) => id === processorId);
  const titles = useStepTitles(version?.contentHash);
  const deselect = processorId && (
    <ViewLink change={{ node: undefined }} className="button quiet" aria-label="Show the whole route">
      <X />
    </ViewLink>
  );
  return (
    <Panel title={processorId ?? "The whole route"} actions={deselect} className="clipped step-summary">
      <div className="stack" tabIndex={0}>
        {!processorId && slowest?.processorId && (
          <ViewLink change={{ node: slowest.processorId }} className="slowest-step">
            <span className="small">Slowest step</span>
            <strong className="clip">{slowest.processorId}</strong>
            <span className="clip">{titles.get(slowest.processorId)}</span>
            <span className="small">
              {formatDuration(slowest.avgDurationMs)} on average, p99 {formatDuration(slowest.p99DurationMs)}
            </span>
          </ViewLink>
        )}
        <Loaded query={stats}>
          {({ totalCount, failedCount, avgDurationMs, p50LatencyMs, p95LatencyMs, p99LatencyMs }) => (
            <Facts
              facts={[
                [processorId ? "Runs" : "Executions", formatCount(totalCount)],
                ["Failed", formatCount(failedCount)],
                ["Failure rate", formatPercent(percentOf(failedCount, totalCount))],
                ["Average", formatDuration(avgDurationMs)],
                ["p50", formatDuration(p50LatencyMs)],
                ["p95", formatDuration(p95LatencyMs)],
                ["p99", formatDuration(p99LatencyMs)],
              ]}
            />
          )}
        </Loaded>
        {node ? <Definition node={node} /> : !processorId && version && <VersionFacts version={version} />}
        {processorId && (
          <ViewLink to="/executions" change={{ processor: processorId, sort: "slowest" }} className="button">
            Executions that ran this step
          </ViewLink>
        )}
      </div>
    </Panel>
  );
}
