package io.wadi.agent.record;

import io.wadi.agent.route.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/** Wraps each processor of a route. The wrapper sits inside the error handler, so each redelivery is a step. */
public final class StepInterceptors implements InterceptStrategy {
    private final Recorder recorder;

    /**
     * Camel builds a route's processors before it has given all ids, so they learn their nodes afterwards. Those of an
     * intercept never do, because Camel takes it out of the route; held weakly, they go when the route goes.
     */
    private final Map<NamedNode, List<WeakReference<Interceptor>>> unbound = new WeakHashMap<>();

    public StepInterceptors(Recorder recorder) {
        this.recorder = recorder;
    }

    @Override
    public synchronized Processor wrapProcessorInInterceptors(
            CamelContext context, NamedNode definition, Processor target, Processor nextTarget) {
        Interceptor interceptor = new Interceptor(target);
        unbound.computeIfAbsent(definition, key -> new ArrayList<>()).add(new WeakReference<>(interceptor));
        return interceptor;
    }

    public synchronized void bind(NamedNode definition, Node node) {
        List<WeakReference<Interceptor>> interceptors = unbound.remove(definition);
        // The steps of an onCompletion run when the execution has already been closed.
        if (interceptors != null && !node.isImplied() && !node.isWithin("onCompletion")) {
            interceptors.stream()
                    .map(WeakReference::get)
                    .filter(Objects::nonNull)
                    .forEach(interceptor -> interceptor.node = node);
        }
    }

    private final class Interceptor extends DelegateAsyncProcessor {
        private volatile Node node;

        Interceptor(Processor target) {
            super(target);
        }

        @Override
        public boolean process(Exchange exchange, AsyncCallback callback) {
            Node bound = node;
            Step step = bound == null ? null : recorder.beginStep(bound, exchange);
            if (step == null) {
                return processor.process(exchange, callback);
            }
            try {
                return processor.process(exchange, doneSync -> {
                    try {
                        recorder.endStep(step, exchange, exchange.getException());
                    } finally {
                        callback.done(doneSync);
                    }
                });
            } catch (RuntimeException thrown) {
                if (!step.ended) {
                    recorder.endStep(step, exchange, thrown);
                }
                throw thrown;
            }
        }

        @Override
        public String toString() {
            return String.valueOf(processor);
        }
    }
}
