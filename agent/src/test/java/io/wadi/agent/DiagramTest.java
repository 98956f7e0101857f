package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class DiagramTest extends AgentFixture {
    @Test
    void nestsContainersAndTypesTheEdges() throws Exception {
        // spotless:off
        start(routes -> {
            routes.onException(IOException.class).id("handler").log("h").id("h");
            routes.from("direct:in").routeId("main")
                .choice().id("route-by-tier")
                    .when(routes.simple("${header.tier} == 'gold'")).to("mock:gold").id("a")
                    .otherwise().multicast().id("both").to("mock:b").id("b").toD("mock:${body}").id("c").end()
                .endChoice().end()
                .doTry().id("attempt").log("d").id("d").log("e").id("e")
                .doCatch(IOException.class).log("f").id("f")
                .end();
        });
        // spotless:on
        stop();

        JsonNode diagram = diagram("main");
        assertThat(outline(diagram.get("nodes")))
                .isEqualTo(
                        "from onException(log) choice(when(to) otherwise(multicast(to toD))) doTry(log log doCatch(log))");
        assertThat(diagram.findValuesAsText("endpointUri"))
                .containsExactly("direct:in", "mock:gold", "mock:b", "mock:${body}");
        assertThat(diagram.findValuesAsText("label")).contains("${header.tier} == 'gold'", "java.io.IOException");
        assertThat(diagram.get("edges"))
                .map(edge -> (text(edge, "source") + " " + text(edge, "edgeType") + " " + text(edge, "target"))
                        .replaceAll("\\d", ""))
                .containsExactly(
                        "from ERROR handler",
                        "handler FLOW h",
                        "from FLOW route-by-tier",
                        "route-by-tier BRANCH when",
                        "when FLOW a",
                        "route-by-tier BRANCH otherwise",
                        "otherwise FLOW both",
                        "both BRANCH b",
                        "both BRANCH c",
                        "route-by-tier FLOW attempt",
                        "attempt FLOW d",
                        "d FLOW e",
                        "attempt ERROR doCatch",
                        "doCatch FLOW f");
    }

    @Test
    void keepsCredentialsOut() throws Exception {
        settings.put("partner", "hunter2");
        // spotless:off
        start(routes -> routes.from("stub:ftp://ann:hunter2@files/in?password=RAW(hunter2&hunter2)&binary=true")
            .routeId("main")
            .setHeader("Authorization", routes.constant("hunter2"))
            .setBody(routes.constant("hunter2"))
            .choice()
                .when(routes.header("token").isEqualTo("hunter2")).to("stub:a?accessKey=hunter2")
                .otherwise().toD("stub:b?apiKey=hunter2").wireTap("stub:c?secretKey=hunter2")
            .end()
            .enrich("stub:d?password=hunter2")
            .to("stub:{{partner}}"));
        // spotless:on
        stop();

        assertThat(diagram("main").findValuesAsText("endpointUri"))
                .containsExactly(
                        "stub:ftp://ann:xxxxxx@files/in?password=xxxxxx&binary=true",
                        "stub:a?accessKey=xxxxxx",
                        "stub:b?apiKey=xxxxxx",
                        "stub:c?secretKey=xxxxxx",
                        "stub:d?password=xxxxxx",
                        "stub:{{partner}}");
        assertThat(traffic()).doesNotContain("hunter2");
    }

    private static String outline(JsonNode nodes) {
        StringJoiner line = new StringJoiner(" ");
        nodes.forEach(node ->
                line.add(text(node, "type") + (node.has("children") ? "(" + outline(node.get("children")) + ")" : "")));
        return line.toString();
    }
}
