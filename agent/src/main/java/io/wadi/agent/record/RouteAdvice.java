package io.wadi.agent.record;

import io.wadi.agent.route.Node;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.spi.CamelInternalProcessorAdvice;

/** Begins an execution when an exchange enters a route, and ends it when the exchange leaves. */
public final class RouteAdvice implements CamelInternalProcessorAdvice<RouteAdvice.Visit>, Ordered {
    private final Recorder recorder;
    private final Node route;

    /** The caller is kept apart from the execution, so that a message that circles does not hold all its past. */
    public static final class Visit {
        private final Execution execution;
        private final Step caller;

        private Visit(Execution execution, Step caller) {
            this.execution = execution;
            this.caller = caller;
        }
    }

    public RouteAdvice(Recorder recorder, Node route) {
        this.recorder = recorder;
        this.route = route;
    }

    @Override
    public Visit before(Exchange exchange) {
        Step caller = Cursor.callerOf(exchange);
        Execution execution = recorder.beginExecution(route, exchange, caller);
        return execution == null ? null : new Visit(execution, caller);
    }

    @Override
    public void after(Exchange exchange, Visit visit) {
        if (visit == null) {
            return;
        }
        recorder.endExecution(visit.execution, exchange);
        Cursor.returnTo(exchange, visit.caller);
    }

    /** Innermost, because Camel skips {@link #after} when a later advice throws, and resets pooled exchanges outside. */
    @Override
    public int getOrder() {
        return LOWEST;
    }
}
