package io.wadi.agent;

import io.wadi.agent.base.Settings;
import io.wadi.agent.record.Backlog;
import io.wadi.agent.record.CorrelationHeader;
import io.wadi.agent.record.Recorder;
import io.wadi.agent.record.RouteAdvice;
import io.wadi.agent.record.StepInterceptors;
import io.wadi.agent.report.ExecutionSender;
import io.wadi.agent.report.Presence;
import io.wadi.agent.report.Server;
import io.wadi.agent.report.Worker;
import io.wadi.agent.route.Node;
import io.wadi.agent.route.RouteCatalog;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.Route;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.spi.RoutePolicy;
import org.apache.camel.support.RoutePolicySupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the agent into one Camel context, and runs its two background threads while that context is up. */
final class Agent {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration FAREWELL_TIMEOUT = Duration.ofSeconds(2);

    private final Settings settings;
    private final RouteCatalog routes = new RouteCatalog();
    private final Backlog backlog;
    private final Recorder recorder;
    private final StepInterceptors interceptors;
    private Worker sender;
    private Worker presence;

    private Agent(CamelContext context, Settings settings) {
        this.settings = settings;
        backlog = new Backlog(settings.queueBytes());
        recorder = new Recorder(context, settings, backlog);
        interceptors = new StepInterceptors(recorder);
    }

    static Agent install(CamelContext context, Settings settings) {
        Agent agent = new Agent(context, settings);
        context.getCamelContextExtension().addInterceptStrategy(agent.interceptors);
        context.addRoutePolicyFactory((camel, routeId, definition) -> agent.observe(routeId, definition));
        context.getManagementStrategy().addEventNotifier(new CorrelationHeader(settings.correlationHeader()));
        return agent;
    }

    synchronized void start() {
        if (sender != null) {
            return;
        }
        LOG.info(
                "Reporting to Wadi at {} as application {}, instance {}",
                settings.url(),
                settings.application(),
                settings.instance());
        Server server = new Server(settings);
        presence = new Presence(settings, server, routes, backlog);
        sender = new ExecutionSender(settings, server, backlog);
        routes.onChange(presence::wake);
        backlog.onBatchReady(sender::wake);
        presence.start();
        sender.start();
    }

    synchronized void stop() {
        if (sender == null) {
            return;
        }
        sender.stop(settings.shutdownTimeout());
        presence.stop(FAREWELL_TIMEOUT);
        sender = null;
        presence = null;
    }

    private RoutePolicy observe(String routeId, NamedNode definition) {
        try {
            Node root = Node.ofRoute((RouteDefinition) definition, interceptors::bind);
            return new ObservedRoute(routeId, root);
        } catch (RuntimeException | LinkageError unexpected) {
            LOG.warn("Route {} is not reported to Wadi: its definition could not be read", routeId, unexpected);
            return null;
        }
    }

    private final class ObservedRoute extends RoutePolicySupport {
        private final String routeId;
        private final Node root;

        ObservedRoute(String routeId, Node root) {
            this.routeId = routeId;
            this.root = root;
        }

        @Override
        public void onInit(Route route) {
            routes.add(routeId, root);
            // Not onExchangeDone, which Camel skips for the exchanges that finish during a graceful shutdown.
            if (route.getProcessor() instanceof InternalProcessor processor) {
                processor.addAdvice(new RouteAdvice(recorder, root));
            }
        }

        @Override
        public void onStart(Route route) {
            routes.setState(routeId, RouteCatalog.STARTED);
        }

        @Override
        public void onResume(Route route) {
            routes.setState(routeId, RouteCatalog.STARTED);
        }

        @Override
        public void onSuspend(Route route) {
            routes.setState(routeId, RouteCatalog.SUSPENDED);
        }

        @Override
        public void onStop(Route route) {
            routes.setState(routeId, RouteCatalog.STOPPED);
        }

        @Override
        public void onRemove(Route route) {
            // A shutdown removes every route, but the last report must still name them.
            if (!route.getCamelContext().isStopping()) {
                routes.remove(routeId);
            }
        }
    }
}
