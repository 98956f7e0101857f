package io.wadi.agent;

import io.wadi.agent.base.Settings;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ContextServicePlugin;
import org.apache.camel.support.LifecycleStrategySupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point, which Camel finds on the classpath through {@link java.util.ServiceLoader}. */
public final class WadiPlugin implements ContextServicePlugin {
    private static final Logger LOG = LoggerFactory.getLogger(WadiPlugin.class);

    @Override
    public void load(CamelContext context) {
        if (context.getLifecycleStrategies().stream().noneMatch(Lifecycle.class::isInstance)) {
            context.addLifecycleStrategy(new Lifecycle());
        }
    }

    private static final class Lifecycle extends LifecycleStrategySupport {
        private Agent agent;

        /** The first moment when the application's properties can be read, and the last before routes are built. */
        @Override
        public void onContextInitializing(CamelContext context) {
            if (agent != null) {
                return;
            }
            try {
                Settings.read(context)
                        .ifPresentOrElse(
                                settings -> agent = Agent.install(context, settings),
                                () -> LOG.info("The Wadi agent is off: set wadi.url or WADI_URL to turn it on"));
            } catch (IllegalArgumentException invalid) {
                LOG.error("The Wadi agent is off: {}", invalid.getMessage());
            }
        }

        @Override
        public void onContextStarting(CamelContext context) {
            if (agent != null) {
                agent.start();
            }
        }

        @Override
        public void onContextStopped(CamelContext context) {
            if (agent != null) {
                agent.stop();
            }
        }
    }
}
