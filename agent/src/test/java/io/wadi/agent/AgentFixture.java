package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Runs real Camel contexts, which find the agent on the classpath, against a stub server. */
@Timeout(60)
abstract class AgentFixture {
    final Properties settings = new Properties();
    StubServer server;
    CamelContext context;

    private final List<CamelContext> contexts = new ArrayList<>();
    private ProducerTemplate producer;

    @BeforeEach
    void startServer() throws IOException {
        server = new StubServer(0);
        settings.put("wadi.url", server.url());
        settings.put("wadi.application", "shop");
        settings.put("wadi.flush-interval-ms", "20");
        settings.put("wadi.running-after-ms", "60000");
    }

    @AfterEach
    void stopEverything() {
        stop();
        server.close();
    }

    static ConditionFactory soon() {
        return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(20));
    }

    /** Starts one more application, with the settings as they are now. */
    void start(LambdaRouteBuilder routes) throws Exception {
        context = new DefaultCamelContext();
        contexts.add(context);
        context.getPropertiesComponent().setInitialProperties((Properties) settings.clone());
        RouteBuilder.addRoutes(context, routes);
        context.start();
        producer = context.createProducerTemplate();
    }

    /** Stops every application, which flushes its agent. */
    void stop() {
        contexts.forEach(CamelContext::stop);
    }

    Exchange send(Object body) {
        return send(body, Map.of());
    }

    /** Sends to {@code direct:in} of the last application. */
    Exchange send(Object body, Map<String, Object> headers) {
        return producer.send("direct:in", exchange -> {
            exchange.getIn().setBody(body);
            exchange.getIn().setHeaders(new HashMap<>(headers));
        });
    }

    /** Stops the applications and returns what a route reported, having checked it against the route's diagram. */
    List<JsonNode> executions(String routeId) {
        stop();
        List<JsonNode> executions = ofRoute(StubServer.EXECUTIONS, routeId);
        List<String> nodeIds = diagram(routeId).get("nodes").findValuesAsText("id");
        for (JsonNode execution : executions) {
            assertThat(nodeIds).containsAll(execution.findValuesAsText("processorId"));
            int seq = 0;
            for (JsonNode step : execution.get("processors")) {
                assertThat(step.get("seq").asInt()).isEqualTo(++seq);
                assertThat(step.path("parentSeq").asInt()).isLessThan(seq);
            }
        }
        return executions;
    }

    JsonNode execution(String routeId) {
        List<JsonNode> executions = executions(routeId);
        assertThat(executions).hasSize(1);
        return executions.get(0);
    }

    JsonNode diagram(String routeId) {
        return last(ofRoute("/data/diagrams", routeId));
    }

    List<JsonNode> ofRoute(String path, String routeId) {
        return server.records(path).stream()
                .filter(record -> routeId.equals(text(record, "routeId")))
                .toList();
    }

    double lastMetric(String name) {
        return last(server.records("/data/metrics").stream()
                        .filter(metric -> name.equals(text(metric, "metricName")))
                        .toList())
                .get("metricValue")
                .asDouble();
    }

    /** Everything that the server was sent. */
    String traffic() {
        return server.requests("").stream().map(StubServer.Request::text).collect(Collectors.joining());
    }

    static <T> T last(List<T> items) {
        assertThat(items).isNotEmpty();
        return items.get(items.size() - 1);
    }

    static String text(JsonNode record, String member) {
        return record.path(member).textValue();
    }

    static JsonNode step(JsonNode execution, String id) {
        return last(execution.findParents("processorId").stream()
                .filter(step -> id.equals(text(step, "processorId")))
                .toList());
    }

    /**
     * The steps on one line, such as {@code split(a#0 a#1!)}: children in brackets, {@code #} before an iteration,
     * {@code !} for failed and {@code ~} for running. The number of an id that Camel generated is left out.
     */
    static String tree(JsonNode execution) {
        return tree(execution, 0);
    }

    private static String tree(JsonNode execution, int parentSeq) {
        StringJoiner line = new StringJoiner(" ");
        for (JsonNode step : execution.get("processors")) {
            if (step.path("parentSeq").asInt() == parentSeq) {
                String children = tree(execution, step.get("seq").asInt());
                line.add(text(step, "processorId").replaceAll("\\d+$", "")
                        + (step.has("iteration") ? "#" + step.get("iteration") : "")
                        + Map.of("COMPLETED", "", "FAILED", "!", "RUNNING", "~").get(text(step, "status"))
                        + (children.isEmpty() ? "" : "(" + children + ")"));
            }
        }
        return line.toString();
    }

    static void pass(Exchange exchange) {
        exchange.setProperty("passed", true);
    }

    static void fail(Exchange exchange) {
        throw new IllegalStateException("no " + exchange.getMessage().getBody());
    }

    static void failIfBad(Exchange exchange) {
        if ("bad".equals(exchange.getMessage().getBody())) {
            fail(exchange);
        }
    }
}
