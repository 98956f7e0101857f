package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.impl.engine.PooledExchangeFactory;
import org.apache.camel.impl.engine.PooledProcessorExchangeFactory;
import org.junit.jupiter.api.Test;

/** Other ways in which Camel builds routes and runs exchanges. */
class RuntimeVariantsTest extends AgentFixture {
    @Test
    void keepsPooledExchangesApart() throws Exception {
        start(routes -> {
            routes.getContext().getCamelContextExtension().setExchangeFactory(new PooledExchangeFactory());
            routes.getContext()
                    .getCamelContextExtension()
                    .setProcessorExchangeFactory(new PooledProcessorExchangeFactory());
            routes.from("timer:tick?period=1&delay=0&repeatCount=3")
                    .routeId("main")
                    .setBody(routes.constant("1,2"))
                    .id("a")
                    .split(routes.body().tokenize(","))
                    .process(AgentFixture::pass)
                    .id("b");
        });
        soon().until(() -> server.records(StubServer.EXECUTIONS).size() == 3);

        assertThat(executions("main"))
                .map(each -> text(each, "status") + " " + tree(each))
                .containsOnly("COMPLETED a split(b#0 b#1)");
        assertThat(executions("main")).map(each -> text(each, "correlationId")).doesNotHaveDuplicates();
    }

    @Test
    void keepsConcurrentExchangesApart() throws Exception {
        start(routes -> {
            routes.from("direct:in").routeId("main").to("seda:work");
            routes.from("seda:work?concurrentConsumers=8&pollTimeout=20&size=5000")
                    .routeId("work")
                    .loop(2)
                    .process(AgentFixture::pass)
                    .id("a");
        });
        IntStream.range(0, 2000).parallel().forEach(index -> send("x", Map.of("WadiCorrelationId", "order-" + index)));

        List<JsonNode> executions = executions("work");
        assertThat(executions).map(AgentFixture::tree).hasSize(2000).containsOnly("loop(a#0 a#1)");
        assertThat(executions).map(each -> text(each, "correlationId")).doesNotHaveDuplicates();
    }

    @Test
    void recordsRoutesMadeFromATemplate() throws Exception {
        start(routes -> routes.routeTemplate("greeter")
                .templateParameter("name")
                .from("direct:{{name}}")
                .choice()
                .when(routes.constant(true))
                .log("a")
                .id("a"));
        for (String name : List.of("other", "in")) {
            TemplatedRouteBuilder.builder(context, "greeter")
                    .routeId(name)
                    .prefixId(name + "-")
                    .parameter("name", name)
                    .add();
        }
        send("x");

        assertThat(tree(execution("in"))).matches("\\S*choice\\(\\S*when\\(in-a\\)\\)");
    }

    @Test
    void recordsTheHandlerOfEachRouteThatAFailurePasses() throws Exception {
        start(routes -> {
            routes.onException(Exception.class).handled(true).to("direct:alarm").id("raise");
            routes.from("direct:in")
                    .routeId("main")
                    .split(routes.body().tokenize(","))
                    .to("direct:sub")
                    .id("call");
            routes.from("direct:sub")
                    .routeId("sub")
                    .process(AgentFixture::failIfBad)
                    .id("a");
            routes.from("direct:alarm").routeId("alarm").log("b").id("b");
        });
        send("bad,good");

        assertThat(tree(execution("main"))).isEqualTo("split(call#0 call#1)");
        assertThat(executions("sub")).map(AgentFixture::tree).containsExactly("a! onException(raise)", "a");
        assertThat(tree(execution("alarm"))).isEqualTo("b");
    }

    @Test
    void givesWhatAResequencerReleasesItsOwnExecution() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .resequence(routes.body())
                .batch()
                .timeout(50)
                .log("a")
                .id("a"));
        send(2);
        send(1);
        soon().until(() -> server.records(StubServer.EXECUTIONS).size() == 4);

        assertThat(executions("main"))
                .map(AgentFixture::tree)
                .containsExactlyInAnyOrder("resequence", "resequence", "resequence(a)", "resequence(a)");
    }

    @Test
    void sendsTheNewDiagramOfAReplacedRoute() throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").log("a").id("before"));
        soon().until(() -> !server.records("/data/diagrams").isEmpty());
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("direct:in").routeId("main").log("a").id("after"));
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("after");
        assertThat(last(server.records("/register")).get("routeIds")).hasToString("[\"main\"]");
    }
}
