package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.wadi.agent.StubServer.Answer;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresenceTest extends AgentFixture {
    @Test
    void registersSendsHeartbeatsAndSaysGoodbye() throws Exception {
        settings.put("wadi.instance", "shop 1");
        settings.put("wadi.token", "t0ken");
        server.answer("/register", request -> new Answer(200, "{\"heartbeatIntervalMs\": 100}", null));
        start(routes -> routes.from("direct:in").routeId("main").log("a"));
        soon().until(() -> server.records("/agents/shop 1/heartbeat").size() >= 5);
        stop();

        JsonNode registration = last(server.records("/agents/register"));
        assertThat(text(registration, "instanceId")).isEqualTo("shop 1");
        assertThat(registration.get("routeIds")).hasToString("[\"main\"]");
        assertThat(registration.get("startedAt").asLong()).isBetween(1L, System.currentTimeMillis());
        assertThat(text(last(server.records("/heartbeat")), "applicationId")).isEqualTo("shop");
        assertThat(last(server.requests("")).path()).isEqualTo("/api/v1/agents/shop 1/deregister");
        assertThat(server.requests(""))
                .allMatch(request -> "Bearer t0ken".equals(request.headers().getFirst("Authorization")));
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("wadi-"));
    }

    @Test
    void reportsRoutesThatNeverRunChangeStateOrComeAndGo() throws Exception {
        start(routes -> {
            routes.from("direct:in").routeId("main").log("a");
            routes.from("direct:idle").routeId("idle").autoStartup(false).log("b");
        });
        awaitStates("{'idle':'Stopped','main':'Started'}");
        context.getRouteController().suspendRoute("main");
        awaitStates("{'idle':'Stopped','main':'Suspended'}");
        context.getRouteController().resumeRoute("main");
        context.removeRoute("idle");
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("direct:late").routeId("late").log("c").id("c"));
        awaitStates("{'late':'Started','main':'Started'}");
        context.createProducerTemplate().sendBody("direct:late", "x");

        assertThat(tree(execution("late"))).isEqualTo("c");
        assertThat(last(server.records("/register")).get("routeIds")).hasToString("[\"late\",\"main\"]");
        assertThat(server.records("/data/diagrams"))
                .map(each -> text(each, "routeId"))
                .containsExactlyInAnyOrder("idle", "main", "late");
    }

    @Test
    void registersAgainWithAServerThatHasForgottenIt() throws Exception {
        AtomicInteger heartbeats = new AtomicInteger();
        server.answer(
                "/heartbeat",
                request -> heartbeats.incrementAndGet() == 1 ? Answer.refusing(404) : Answer.accepting(request));
        start(routes -> routes.from("direct:in").routeId("main").log("a"));
        awaitStates("{'main':'Started'}");

        assertThat(server.records("/register")).hasSize(2);
        assertThat(server.records("/data/diagrams")).hasSize(2);
    }

    @Test
    void sendsJvmMetrics() throws Exception {
        settings.put("wadi.metrics-interval-ms", "100");
        start(routes -> routes.from("direct:in").routeId("main").log("a"));
        soon().until(() -> server.requests("/data/metrics").size() >= 3);
        stop();

        assertThat(lastMetric("jvm.memory.heap.used")).isStrictlyBetween(0.0, lastMetric("jvm.memory.heap.max"));
        assertThat(lastMetric("jvm.memory.nonheap.used")).isPositive();
        assertThat(lastMetric("jvm.threads.live")).isGreaterThan(1);
        assertThat(lastMetric("jvm.gc.count")).isNotNegative();
        assertThat(lastMetric("jvm.gc.time")).isNotNegative();
        assertThat(lastMetric("process.cpu.usage")).isBetween(0.0, 1.0);
        assertThat(lastMetric("wadi.agent.dropped")).isZero();
        assertThat(last(server.records("/data/metrics")).get("collectedAt").asLong())
                .isCloseTo(System.currentTimeMillis(), within(30_000L));
    }

    @Test
    void goesOnAfterTheContextIsRestarted() throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").log("a").id("a"));
        context.stop();
        context.start();
        context.createProducerTemplate().sendBody("direct:in", "x");

        assertThat(tree(execution("main"))).isEqualTo("a");
        assertThat(server.records("/deregister")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "wadi.url, ''",
        "wadi.url, localhost:8081",
        "wadi.url, http://ann:pw@127.0.0.1:1",
        "wadi.capture, sometimes",
        "wadi.max-steps, 0",
        "wadi.queue-bytes, 9999999999",
        "wadi.attributes.expressions, undefined"
    })
    void staysOffWithoutValidSettings(String key, String value) throws Exception {
        settings.put(key, value);
        start(routes -> routes.from("direct:in").routeId("main").setBody(routes.constant("done")));

        assertThat(send("x").getIn().getBody()).isEqualTo("done");
        assertThat(context.getRoutePolicyFactories()).isEmpty();
        stop();
        assertThat(server.requests("")).isEmpty();
    }

    private void awaitStates(String states) {
        soon().untilAsserted(() -> assertThat(last(server.records("/heartbeat")).get("routeStates"))
                .hasToString(states.replace('\'', '"')));
    }
}
