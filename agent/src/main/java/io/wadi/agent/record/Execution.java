package io.wadi.agent.record;

import io.wadi.agent.base.Text;
import io.wadi.agent.route.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One exchange's passage through one route. Its monitor guards all mutable fields, because parallel branches add steps
 * while the sender may be reporting it as running.
 */
public final class Execution {
    /** Stack traces and payloads of steps are left out once they hold this much heap. */
    private static final int STEP_DETAIL_BUDGET = 2 << 20;

    /** Failed steps are listed beyond the step limit, up to this many rows. */
    private static final int FAILED_STEP_RESERVE = 1000;

    private static final int EXECUTION_HEAP_BYTES = 400;
    private static final int STEP_HEAP_BYTES = 72;

    final long number;
    final String exchangeId;
    final String correlationId;
    final long startMillis = System.currentTimeMillis();
    final Step root;
    final List<Step> steps = new ArrayList<>();
    Map<String, String> attributes = Map.of();
    Snapshot input;
    Snapshot output;
    Failure failure;
    boolean finished;
    long endNanos;

    private final int maxSteps;
    private int omittedSteps;
    private int detailBytes;
    private Throwable lastException;
    private Failure lastFailure;

    Execution(long number, Node route, String exchangeId, String correlationId, int maxSteps) {
        this.number = number;
        this.exchangeId = exchangeId;
        this.correlationId = correlationId;
        this.maxSteps = maxSteps;
        root = new Step(this, route, null, Step.NO_ITERATION, System.nanoTime(), false);
    }

    /** Adds a step that has just begun, if there is room. */
    synchronized Step list(Step step) {
        if (finished) {
            return step;
        }
        if (steps.size() < maxSteps) {
            append(step);
        } else {
            omittedSteps++;
        }
        return step;
    }

    private void append(Step step) {
        steps.add(step);
        step.seq = steps.size();
    }

    /** Notes that a step threw. Only the innermost step that an exception passes gets its stack trace. */
    synchronized Failure describe(Step step, Throwable exception) {
        if (!finished && steps.size() - maxSteps < FAILED_STEP_RESERVE) {
            listLate(step);
        }
        if (finished || step.seq == 0 || detailBytes >= STEP_DETAIL_BUDGET) {
            return Failure.typeOf(exception);
        }
        if (exception == lastException) {
            return lastFailure.withoutStackTrace();
        }
        lastException = exception;
        lastFailure = Failure.of(exception);
        detailBytes += lastFailure.heapBytes();
        return lastFailure;
    }

    private void listLate(Step step) {
        if (step.seq == 0 && step.parent != null) {
            listLate(step.parent);
            append(step);
            omittedSteps--;
        }
    }

    synchronized boolean hasRoomForOutput(Step step) {
        return !finished && step.seq != 0 && detailBytes < STEP_DETAIL_BUDGET;
    }

    synchronized void setOutput(Step step, Snapshot snapshot) {
        step.output = snapshot;
        detailBytes += snapshot.heapBytes();
    }

    synchronized void setInput(Snapshot snapshot) {
        input = snapshot;
    }

    synchronized boolean hasAttribute(String name) {
        return attributes.containsKey(name);
    }

    synchronized void setAttribute(String name, String value) {
        if (attributes.isEmpty()) {
            attributes = new LinkedHashMap<>();
        }
        attributes.put(name, value);
    }

    synchronized boolean isFinished() {
        return finished;
    }

    synchronized boolean hasFailedStep() {
        return lastFailure != null;
    }

    /** Closes the record. Without {@code lastMessage}, the input is forgotten too. */
    synchronized void finish(long now, Throwable exception, boolean rolledBack, Snapshot lastMessage) {
        if (exception != null) {
            failure = exception == lastException ? lastFailure : Failure.of(exception);
        } else if (rolledBack) {
            failure = Failure.ROLLBACK;
        } else if (lastFailure != null) {
            setAttribute("wadi.handled", lastFailure.type());
        }
        if (omittedSteps > 0) {
            setAttribute("wadi.omitted-steps", Integer.toString(omittedSteps));
        }
        output = lastMessage;
        if (lastMessage == null) {
            input = null;
        }
        lastException = null;
        endNanos = now;
        finished = true;
    }

    /** An estimate of the heap that the finished record holds. */
    synchronized int heapBytes() {
        int bytes = EXECUTION_HEAP_BYTES + STEP_HEAP_BYTES * steps.size() + detailBytes;
        for (String value : attributes.values()) {
            bytes += Text.heapBytes(value);
        }
        bytes += failure == null || failure == lastFailure ? 0 : failure.heapBytes();
        bytes += input == null ? 0 : input.heapBytes();
        return bytes + (output == null ? 0 : output.heapBytes());
    }
}
