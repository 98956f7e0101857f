package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureTest extends AgentFixture {
    private static InputStream stream(String text) {
        return new BufferedInputStream(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void sendsNoBodyOrHeaderByDefault() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .setHeader("plan", routes.constant("private"))
                .throwException(new IOException()));
        send("private", Map.of("name", "private"));

        assertThat(text(execution("main"), "status")).isEqualTo("FAILED");
        assertThat(traffic()).doesNotContain("private");
    }

    @Test
    void capturesOnlyFailuresWhenAskedTo() throws Exception {
        settings.put("wadi.capture", "on-failure");
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .setBody(routes.header("kind"))
                .process(AgentFixture::failIfBad)
                .id("check"));
        send("first", Map.of("kind", "good"));
        send("second", Map.of("kind", "bad"));

        List<JsonNode> executions = executions("main");
        assertThat(executions.get(0).toString()).doesNotContain("first", "good");
        JsonNode failed = executions.get(1);
        assertThat(text(failed, "inputBody")).isEqualTo("second");
        assertThat(text(failed.get("inputHeaders"), "kind")).isEqualTo("bad");
        assertThat(text(failed, "outputBody")).isEqualTo("bad");
        assertThat(failed.get("processors").findParents("outputBody")).containsExactly(step(failed, "check"));
    }

    @Test
    void capturesEveryStepWithinLimitsAndWithoutCredentials() throws Exception {
        settings.put("wadi.capture", "always");
        settings.put("wadi.capture-limit", "20");
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .setBody(routes.constant("é".repeat(500).getBytes(StandardCharsets.UTF_8)))
                .id("a")
                .setBody(routes.constant(Map.of("password", "hunter2")))
                .id("b"));
        send(
                "short",
                Map.of("Authorization", "Basic hunter2", "X-Api-Key", "hunter2", "query", "token=hunter2", "count", 3));

        JsonNode execution = execution("main");
        assertThat(text(execution, "inputBody")).isEqualTo("short");
        assertThat(text(execution.get("inputHeaders"), "count")).isEqualTo("3");
        assertThat(text(step(execution, "a"), "outputBody")).isEqualTo("é".repeat(20) + "…");
        assertThat(text(execution, "outputBody")).isEqualTo("{password=xxxxxx}");
        assertThat(traffic()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"true, order 4711", "false, <java.io.BufferedInputStream>"})
    void neverConsumesAStream(String cached, String captured) throws Exception {
        settings.put("wadi.capture", "always");
        settings.put("wadi.attributes.expressions", "text");
        settings.put("wadi.attribute.text", "simple:${bodyAs(String)}");
        List<String> read = new ArrayList<>();
        start(routes -> {
            routes.getContext().setStreamCaching(Boolean.valueOf(cached));
            routes.from("direct:in")
                    .routeId("main")
                    .log("a")
                    .process(exchange -> read.add(new String(
                            ((InputStream) exchange.getIn().getBody()).readAllBytes(), StandardCharsets.UTF_8)));
        });
        send(stream("order 4711"));

        assertThat(read).containsExactly("order 4711");
        assertThat(text(execution("main"), "inputBody")).isEqualTo(captured);
        assertThat(execution("main").has("attributes")).isEqualTo(Boolean.valueOf(cached));
    }

    @Test
    void leavesTheExchangeAsItWouldBeWithoutTheAgent() throws Exception {
        settings.put("wadi.capture", "always");
        settings.put("wadi.attributes.expressions", "meddling");
        settings.put("wadi.attribute.meddling", "simple:${exchange.getIn().removeHeader('kind')}");
        LambdaRouteBuilder route = routes -> routes.from("direct:in")
                .routeId("main")
                .process(AgentFixture::pass)
                .to("mock:out");
        start(route);
        Exchange observed = send("x", Map.of("kind", "good"));
        settings.remove("wadi.url");
        start(route);
        Exchange bare = send("x", Map.of("kind", "good"));

        assertThat(observed.getIn().getHeaders()).isEqualTo(bare.getIn().getHeaders());
        assertThat(observed.getAllProperties().keySet())
                .isEqualTo(bare.getAllProperties().keySet());
        assertThat(text(execution("main").get("attributes"), "meddling")).isEqualTo("good");
    }

    @Test
    void takesAttributesFromHeadersAndExpressions() throws Exception {
        settings.put("wadi.attributes.headers", "orderId, invoice, absent");
        settings.put("wadi.attributes.expressions", "city,unfit,unknown");
        settings.put("wadi.attribute.city", "simple:$simple{body[city]}");
        settings.put("wadi.attribute.unfit", "simple:${body.noSuchMethod()}");
        settings.put("wadi.attribute.unknown", "klingon:x");
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .removeHeaders("*")
                .setHeader("invoice", routes.constant("i-9")));

        assertThat(send(Map.of("city", "Oslo"), Map.of("orderId", 4711)).getException())
                .isNull();
        assertThat(execution("main").get("attributes"))
                .hasToString("{\"orderId\":\"4711\",\"city\":\"Oslo\",\"invoice\":\"i-9\"}");
    }

    @Test
    void doesNotFailARouteWhoseMessageCannotBeRead() throws Exception {
        settings.put("wadi.capture", "always");
        List<String> base = new ArrayList<>(List.of("a", "b"));
        List<String> staleView = base.subList(0, 1);
        base.add("c");
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .process(AgentFixture::pass)
                .id("a"));

        assertThat(send(staleView).getException()).isNull();
        assertThat(tree(execution("main"))).isEqualTo("a");
        assertThat(execution("main").has("inputBody")).isFalse();
    }
}
