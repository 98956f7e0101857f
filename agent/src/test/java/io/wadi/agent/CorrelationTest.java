package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrelationTest extends AgentFixture {
    private static final String HEADER = "WadiCorrelationId";

    @Test
    void givesEachVisitToADirectRouteItsOwnExecution() throws Exception {
        start(routes -> {
            routes.from("direct:in")
                    .routeId("main")
                    .loop(2)
                    .to("direct:sub")
                    .id("call")
                    .end()
                    .log("b")
                    .id("b");
            routes.from("direct:sub").routeId("sub").log("a").id("a");
        });
        send("x");

        JsonNode main = execution("main");
        assertThat(tree(main)).isEqualTo("loop(call#0 call#1) b");
        assertThat(executions("sub")).hasSize(2).allSatisfy(sub -> {
            assertThat(tree(sub)).isEqualTo("a");
            assertThat(sub.get("correlationId")).isEqualTo(main.get("correlationId"));
        });
        assertThat(server.records(StubServer.EXECUTIONS))
                .map(each -> text(each, "executionId"))
                .doesNotHaveDuplicates();
    }

    @Test
    void failsTheCallerOfAFailedRoute() throws Exception {
        start(routes -> {
            routes.from("direct:in").routeId("main").to("direct:sub").id("call");
            routes.from("direct:sub").routeId("sub").process(AgentFixture::fail).id("a");
        });
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("call!");
        assertThat(tree(execution("sub"))).isEqualTo("a!");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Never", "Always"})
    void followsAnExchangeThroughSeda(String waiting) throws Exception {
        start(routes -> {
            routes.from("direct:in")
                    .routeId("main")
                    .to("seda:sub?waitForTaskToComplete=" + waiting)
                    .id("queue")
                    .log("b")
                    .id("b");
            routes.from("seda:sub?pollTimeout=20").routeId("sub").log("a").id("a");
        });
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("queue b");
        assertThat(tree(execution("sub"))).isEqualTo("a");
        assertSameCorrelation("main", "sub");
    }

    @Test
    void followsAWireTapAndAnEnrichment() throws Exception {
        start(routes -> {
            routes.from("direct:in")
                    .routeId("main")
                    .wireTap("direct:tap")
                    .enrich("direct:more")
                    .log("b")
                    .id("b");
            routes.from("direct:tap").routeId("tap").process(AgentFixture::pass);
            routes.from("direct:more").routeId("more").process(AgentFixture::pass);
        });
        send("x");
        soon().until(() -> server.records(StubServer.EXECUTIONS).size() == 3);

        assertThat(tree(execution("main"))).isEqualTo("wireTap enrich b");
        assertSameCorrelation("main", "tap");
        assertSameCorrelation("main", "more");
    }

    @Test
    void followsAnOnCompletionButNotTheNextUseOfTheExchange() throws Exception {
        start(routes -> {
            routes.from("direct:in")
                    .routeId("main")
                    .onCompletion()
                    .to("direct:done")
                    .end()
                    .log("a");
            routes.from("direct:done").routeId("done").log("b");
            routes.from("direct:again").routeId("again").log("c");
        });
        context.createProducerTemplate().send("direct:again", send("x"));

        assertSameCorrelation("main", "done");
        assertThat(execution("again").get("correlationId"))
                .isNotEqualTo(execution("main").get("correlationId"));
    }

    @Test
    void crossesApplicationsOverHttpAndLeavesNoHeaderBehind() throws Exception {
        String url = "http://127.0.0.1:" + StubServer.freePort() + "/stock";
        settings.put("wadi.application", "warehouse");
        start(routes -> routes.from("netty-http:" + url).routeId("callee").setBody(routes.constant("ok")));
        settings.put("wadi.application", "storefront");
        start(routes ->
                routes.from("direct:in").routeId("caller").removeHeaders("*").toD(url));

        assertThat(send("x").getMessage().getHeaders()).doesNotContainKey(HEADER);
        assertSameCorrelation("caller", "callee");
        assertThat(text(execution("callee"), "applicationId")).isEqualTo("warehouse");
    }

    @Test
    void crossesApplicationsOverJms() throws Exception {
        ActiveMQConnectionFactory broker =
                new ActiveMQConnectionFactory("vm://orders?broker.persistent=false&broker.useJmx=false");
        start(routes -> {
            routes.getContext().addComponent("jms", JmsComponent.jmsComponent(broker));
            routes.from("jms:orders?receiveTimeout=50").routeId("consumer").log("a");
        });
        start(routes -> {
            routes.getContext().addComponent("jms", JmsComponent.jmsComponent(broker));
            routes.from("direct:in").routeId("producer").to("jms:orders");
        });
        send("x");
        soon().until(() -> server.records(StubServer.EXECUTIONS).size() == 2);

        assertSameCorrelation("producer", "consumer");
    }

    @Test
    void takesTheIdFromAHeaderOrATraceAndOtherwiseMakesOne() throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").log("a"));
        send("x", Map.of(HEADER, "order-4711"));
        send("x", Map.of(HEADER, "as-bytes".getBytes(StandardCharsets.UTF_8)));
        send("x", Map.of("traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"));
        send("x", Map.of(HEADER, "x".repeat(129)));
        send("x");

        List<String> ids = executions("main").stream()
                .map(each -> text(each, "correlationId"))
                .toList();
        assertThat(ids)
                .hasSize(5)
                .doesNotHaveDuplicates()
                .startsWith("order-4711", "as-bytes", "0af7651916cd43dd8448eb211c80319c");
        assertThat(ids.subList(3, 5)).allMatch(id -> id.matches("[0-9a-f]{32}"));
    }

    private void assertSameCorrelation(String oneRoute, String otherRoute) {
        assertThat(text(execution(oneRoute), "correlationId"))
                .isNotEmpty()
                .isEqualTo(text(execution(otherRoute), "correlationId"));
    }
}
