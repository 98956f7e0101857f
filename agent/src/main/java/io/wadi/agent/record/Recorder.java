package io.wadi.agent.record;

import io.wadi.agent.base.Settings;
import io.wadi.agent.base.Settings.Capture;
import io.wadi.agent.route.Node;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records what routes do, on their own threads. It does no I/O, and a trouble with a message never reaches the route. */
public final class Recorder {
    private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);
    private static final String CONTINUES = "wadi.continues";

    private final Settings settings;
    private final Backlog backlog;
    private final Attributes attributes;
    private final AtomicLong executionCount = new AtomicLong();
    private final AtomicBoolean warned = new AtomicBoolean();

    public Recorder(CamelContext context, Settings settings, Backlog backlog) {
        this.settings = settings;
        this.backlog = backlog;
        attributes = new Attributes(context, settings);
    }

    /** {@code caller} is the step that sent the exchange here, or null. Returns null if nothing could be recorded. */
    Execution beginExecution(Node route, Exchange exchange, Step caller) {
        try {
            String correlationId = caller == null
                    ? CorrelationHeader.idOf(exchange.getMessage(), settings.correlationHeader())
                    : caller.execution.correlationId;
            Execution execution = new Execution(
                    executionCount.incrementAndGet(),
                    route,
                    exchange.getExchangeId(),
                    correlationId,
                    settings.maxSteps());
            Cursor.move(exchange, execution.root);
            backlog.began(execution);
            return execution;
        } catch (RuntimeException unreadable) {
            warnOnce(unreadable);
            backlog.countDropped(1);
            return null;
        }
    }

    void endExecution(Execution execution, Exchange exchange) {
        long now = System.nanoTime();
        Exception exception = exchange.getException();
        boolean rolledBack = exchange.isRollbackOnly() || exchange.isRollbackOnlyLast();
        collectAttributes(execution, exchange);
        boolean captured = settings.capture() != Capture.OFF
                && (settings.capture() == Capture.ALWAYS
                        || exception != null
                        || rolledBack
                        || execution.hasFailedStep());
        execution.finish(now, exception, rolledBack, captured ? snapshot(exchange) : null);
        backlog.finished(execution);
    }

    /** Returns null for an exchange that is in no execution. */
    Step beginStep(Node node, Exchange exchange) {
        Cursor cursor = Cursor.of(exchange);
        Node entry = node.entry();
        if (entry.isFirstChild() && entry.parent().isCollector()) {
            cursor = continueAfter(entry.parent(), exchange, cursor);
        }
        if (cursor == null) {
            return null;
        }
        Step previous = cursor.step;
        if (previous.parent == null) {
            // Only now, and not at the start of the route, has Camel cached a stream.
            collectAttributes(previous.execution, exchange);
            if (settings.capture() != Capture.OFF) {
                previous.execution.setInput(snapshot(exchange));
            }
        }
        cursor.step = previous.next(node, exchange, System.nanoTime());
        return cursor.step;
    }

    void endStep(Step step, Exchange exchange, Throwable exception) {
        long now = System.nanoTime();
        Failure failure = exception == null ? null : step.execution.describe(step, exception);
        step.end(now, failure);
        // The steps inside this one have moved the cursor, or have replaced it with that of a copy.
        Cursor.move(exchange, step);

        boolean threw = failure != null && failure.stackTrace() != null;
        boolean captured = settings.capture() == Capture.ALWAYS || settings.capture() == Capture.ON_FAILURE && threw;
        if (captured && step.execution.hasRoomForOutput(step)) {
            Snapshot output = snapshot(exchange);
            if (output != null) {
                step.execution.setOutput(step, output);
            }
        }
    }

    /** What an aggregate or resequence releases has outlived the executions it came from, so it gets its own. */
    private Cursor continueAfter(Node collector, Exchange exchange, Cursor cursor) {
        Step origin = cursor == null ? null : cursor.step;
        boolean redelivery = origin != null && collector.encloses(origin.node) && !origin.execution.isFinished();
        if (redelivery) {
            return cursor;
        }
        Execution execution = beginExecution(collector.root(), exchange, origin);
        if (execution == null) {
            return null;
        }
        execution.setAttribute(CONTINUES, collector.id());
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange released) {
                endExecution(execution, released);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
        return Cursor.of(exchange);
    }

    private void collectAttributes(Execution execution, Exchange exchange) {
        try {
            attributes.collect(execution, exchange);
        } catch (RuntimeException unreadable) {
            warnOnce(unreadable);
        }
    }

    private Snapshot snapshot(Exchange exchange) {
        try {
            return Snapshot.of(exchange, settings.captureLimit());
        } catch (RuntimeException unreadable) {
            warnOnce(unreadable);
            return null;
        }
    }

    private void warnOnce(RuntimeException cause) {
        if (warned.compareAndSet(false, true)) {
            LOG.warn("Wadi could not read a message. The route is unaffected, and this is logged only once", cause);
        }
    }
}
