import { LoaderCircle } from "lucide-react";
import { useEffect } from "react";
import { useSession } from "../access/session";
import { refreshLive } from "../api/queries";
import { CodeBlock } from "../components/Copy";
import { Panel } from "../components/Panel";
import { ScreenTitle } from "../components/ScreenTitle";

const POLL_INTERVAL_MS = 2000;

const waysToConnect = (url: string, withToken: boolean) => [
  {
    title: "Camel agent",
    hint: "Steps, payloads, diagrams and JVM metrics",
    instruction: "Put wadi-agent.jar on the application's classpath, and add to its application.properties:",
    code: `wadi.url=${url}\nwadi.application=orders\nwadi.capture=on-failure${withToken ? "\nwadi.token=TOKEN" : ""}`,
  },
  {
    title: "OpenTelemetry",
    hint: "For applications that already trace Camel",
    instruction: "Point the OTLP exporter at this server:",
    code: `export OTEL_EXPORTER_OTLP_ENDPOINT=${url}\nexport OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf${withToken ? "\nexport OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20TOKEN" : ""}`,
  },
  {
    title: "HTTP",
    hint: "From anything else",
    instruction: "Send a first execution:",
    code: String.raw`curl ${url}/api/v1/data/executions ${withToken ? "-H 'Authorization: Bearer TOKEN' " : ""}\
  -H 'X-Cameleer-Protocol-Version: 1' -H 'Content-Type: application/json' \
  -d '{"applicationId": "orders", "routeId": "hello", "executionId": "first",
       "status": "COMPLETED", "durationMs": 12, "startTime": '$(date +%s000)'}'`,
  },
];

/** Stands in for the dashboard until the first application appears. */
export function Welcome() {
  const withToken = useSession().data?.open === false;
  useEffect(() => {
    const timer = setInterval(refreshLive, POLL_INTERVAL_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <div className="screen welcome">
      <ScreenTitle title="Connect an application">
        <span className="row muted push" role="status">
          <LoaderCircle className="spin" />
          Waiting for the first execution
        </span>
      </ScreenTitle>
      {waysToConnect(location.origin, withToken).map(({ title, hint, instruction, code }) => (
        <Panel key={title} title={title} hint={hint}>
          <div className="stack welcome-way">
            <p>{instruction}</p>
            <CodeBlock text={code} />
          </div>
        </Panel>
      ))}
      {withToken && (
        <p className="muted">
          For TOKEN, run <code>wadi token create --role agent</code>.
        </p>
      )}
      <p className="muted">
        To look around first, run <code>wadi serve --demo</code> with a new data directory.
      </p>
    </div>
  );
}
