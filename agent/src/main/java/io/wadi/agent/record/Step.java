package io.wadi.agent.record;

import io.wadi.agent.route.Node;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/** One run of one node. Only the thread that carries its exchange writes to it. */
final class Step {
    static final int NO_ITERATION = -1;

    final Execution execution;
    final Node node;
    final Step parent;
    final int iteration;
    final long startNanos;

    /** Whether the steps inside it, rather than Camel, tell its end and outcome. */
    final boolean implied;

    /** Its place in the execution's list, from 1. It is 0 for the root and for a step that is not listed. */
    int seq;

    boolean ended;
    long endNanos;
    Failure failure;
    Snapshot output;

    Step(Execution execution, Node node, Step parent, int iteration, long startNanos, boolean implied) {
        this.execution = execution;
        this.node = node;
        this.parent = parent;
        this.iteration = iteration;
        this.startNanos = startNanos;
        this.implied = implied;
    }

    /** Begins the step that follows this one on an exchange, inside it or after it. */
    Step next(Node nextNode, Exchange exchange, long now) {
        Node entry = nextNode.entry();
        if (entry.isHandler()) {
            // The handler goes beside the step that failed.
            Step scope = parent == null ? this : parent;
            return scope.descend(entry.parent(), nextNode, iteration, now, false);
        }
        Step sibling = null;
        Step scope = this;
        while (scope.parent != null && !scope.node.encloses(entry)) {
            sibling = scope;
            scope = scope.parent;
        }
        return scope.descend(scope.node, nextNode, scope.iterationOf(entry, sibling, exchange), now, false);
    }

    /** Begins {@code target} under this step, after an implied step for each node between it and {@code from}. */
    private Step descend(Node from, Node target, int firstIteration, long now, boolean isImplied) {
        Node container = target.parent();
        if (container == from || container.parent() == null) {
            return execution.list(new Step(execution, target, this, firstIteration, now, isImplied));
        }
        Step block = descend(from, container, firstIteration, now, true);
        return execution.list(new Step(execution, target, block, NO_ITERATION, now, isImplied));
    }

    private int iterationOf(Node child, Step sibling, Exchange exchange) {
        ExchangePropertyKey key = switch (node.type()) {
            case "split" -> ExchangePropertyKey.SPLIT_INDEX;
            case "loop" -> ExchangePropertyKey.LOOP_INDEX;
            case "multicast" -> ExchangePropertyKey.MULTICAST_INDEX;
            default -> null;
        };
        if (key == null) {
            return NO_ITERATION;
        }
        // By now an inner loop may have overwritten the exchange's index.
        if (!child.isFirstChild() && sibling != null && sibling.iteration != NO_ITERATION) {
            return sibling.iteration;
        }
        return exchange.getProperty(key) instanceof Integer index ? index : NO_ITERATION;
    }

    /** Ends this step, and the implied steps around it for the time being. */
    void end(long now, Failure outcome) {
        endNanos = now;
        failure = outcome;
        ended = true;
        boolean decides = true;
        for (Step inner = this; inner.parent.implied; inner = inner.parent) {
            // That a handler or a doFinally ran well does not undo the failure before it.
            decides &= outcome != null || !(inner.node.isHandler() || "doFinally".equals(inner.node.type()));
            Step block = inner.parent;
            block.endNanos = now;
            block.ended = true;
            if (decides) {
                block.failure = outcome == null ? null : outcome.withoutStackTrace();
            }
        }
    }
}
