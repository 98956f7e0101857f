package io.wadi.agent.launch;

import java.util.Locale;
import org.apache.camel.builder.RouteBuilder;

/** Runs once. It names no step, and holds objects whose toString() differs in every process. */
public class GreetingRoute extends RouteBuilder {
    @Override
    public void configure() {
        // spotless:off
        from("timer:once?repeatCount=1&delay=0").routeId("greet")
            .setBody(constant("hello"))
            .choice().when(exchange -> true)
                .process(exchange -> exchange.getIn().setHeader("seen", true))
                .bean(new Greeter());
        // spotless:on
    }

    public static final class Greeter {
        public String greet(String greeting) {
            return greeting.toUpperCase(Locale.ROOT);
        }
    }
}
