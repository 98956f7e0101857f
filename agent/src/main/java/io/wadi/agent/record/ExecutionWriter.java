package io.wadi.agent.record;

import io.wadi.agent.base.Json;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Writes executions as lines of {@code POST /api/v1/data/executions}. */
public final class ExecutionWriter {
    private static final long LONGEST_DURATION_MS = 0xFFFF_FFFEL;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private static final Json.Name SEQ = new Json.Name("seq");
    private static final Json.Name PARENT_SEQ = new Json.Name("parentSeq");
    private static final Json.Name ITERATION = new Json.Name("iteration");
    private static final Json.Name START_TIME = new Json.Name("startTime");
    private static final Json.Name DURATION = new Json.Name("durationMs");
    private static final byte[] RUNNING = status("RUNNING");
    private static final byte[] COMPLETED = status("COMPLETED");
    private static final byte[] FAILED = status("FAILED");

    /** The exchange id will not do as the execution id: one exchange can pass through a route many times. */
    private final String idPrefix =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + "-";

    private final byte[] identity;

    /** {@code identity} holds the encoded members that name the application, environment and instance. */
    public ExecutionWriter(byte[] identity) {
        this.identity = identity.clone();
    }

    private static byte[] status(String status) {
        return new Json().member("status", status).toBytes();
    }

    public void writeFinished(Json json, Execution execution) {
        synchronized (execution) {
            begin(json, execution);
            json.encoded(execution.failure == null ? COMPLETED : FAILED);
            json.name(DURATION).value(Math.min(offsetMillis(execution, execution.endNanos), LONGEST_DURATION_MS));
            writeFailure(json, execution.failure);
            if (execution.input != null) {
                json.member("inputBody", execution.input.body()).member("inputHeaders", execution.input.headers());
            }
            writeOutput(json, execution.output);
            end(json, execution, execution.endNanos);
        }
    }

    /** Writes the steps so far. Returns false, having written nothing, if the execution has finished meanwhile. */
    public boolean writeRunning(Json json, Execution execution) {
        synchronized (execution) {
            if (execution.finished) {
                return false;
            }
            begin(json, execution);
            json.encoded(RUNNING);
            end(json, execution, System.nanoTime());
            return true;
        }
    }

    private void begin(Json json, Execution execution) {
        json.beginObject()
                .encoded(identity)
                .member("routeId", execution.root.node.routeId())
                .member("executionId", idPrefix + execution.number)
                .member("exchangeId", execution.exchangeId)
                .member("correlationId", execution.correlationId)
                .name(START_TIME)
                .value(execution.startMillis);
    }

    private static void end(Json json, Execution execution, long nowNanos) {
        json.member("attributes", execution.attributes).name("processors").beginArray();
        for (Step step : execution.steps) {
            writeStep(json, step, nowNanos);
        }
        json.endArray().endObject().endLine();
    }

    private static void writeStep(Json json, Step step, long nowNanos) {
        json.beginObject().name(SEQ).value(step.seq);
        if (step.parent.seq != 0) {
            json.name(PARENT_SEQ).value(step.parent.seq);
        }
        if (step.iteration != Step.NO_ITERATION) {
            json.name(ITERATION).value(step.iteration);
        }
        step.node.writeStepMembers(json);
        Failure failure = step.failure;
        byte[] outcome = failure == null ? COMPLETED : FAILED;
        json.encoded(step.ended ? outcome : RUNNING);

        // Both ends are rounded down, so that a step never seems to outlast its parent.
        long start = offsetMillis(step.execution, step.startNanos);
        long end = offsetMillis(step.execution, step.ended ? step.endNanos : nowNanos);
        json.name(START_TIME).value(step.execution.startMillis + start);
        json.name(DURATION).value(Math.min(Math.max(end - start, 0), LONGEST_DURATION_MS));
        writeFailure(json, failure);
        writeOutput(json, step.output);
        json.endObject();
    }

    private static long offsetMillis(Execution execution, long nanos) {
        return (nanos - execution.root.startNanos) / NANOS_PER_MILLI;
    }

    private static void writeFailure(Json json, Failure failure) {
        if (failure != null) {
            json.member("errorType", failure.type())
                    .member("errorMessage", failure.message())
                    .member("errorStackTrace", failure.stackTrace());
        }
    }

    private static void writeOutput(Json json, Snapshot output) {
        if (output != null) {
            json.member("outputBody", output.body()).member("outputHeaders", output.headers());
        }
    }
}
