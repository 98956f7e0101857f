package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

class StepTreeTest extends AgentFixture {
    @Test
    void recordsAPlainRouteWithItsIdentityAndTimes() throws Exception {
        settings.put("wadi.environment", "staging");
        settings.put("wadi.instance", "shop-1");
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .log("a")
                .id("a")
                .process(exchange -> Thread.sleep(30))
                .id("slow"));
        long before = System.currentTimeMillis();
        Exchange exchange = send("x");
        long after = System.currentTimeMillis();

        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("a slow");
        assertThat(Stream.of("applicationId", "environmentId", "instanceId", "status", "exchangeId")
                        .map(member -> text(execution, member)))
                .containsExactly("shop", "staging", "shop-1", "COMPLETED", exchange.getExchangeId());
        assertThat(execution.get("startTime").asLong()).isBetween(before, after);
        assertThat(execution.get("durationMs").asLong()).isBetween(30L, after - before + 1);
        JsonNode slow = step(execution, "slow");
        assertThat(text(slow, "processorType")).isEqualTo("process");
        assertThat(slow.get("startTime").asLong())
                .isBetween(execution.get("startTime").asLong(), after);
        assertThat(slow.get("durationMs").asLong())
                .isBetween(30L, execution.get("durationMs").asLong());
    }

    @Test
    void showsTheBranchThatAChoiceTook() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .choice()
                .when(routes.body().isEqualTo("gold")).log("a").id("a").log("b").id("b")
                .otherwise().log("c").id("c")
            .end()
            .log("d").id("d"));
        // spotless:on
        send("gold");
        send("other");

        assertThat(executions("main"))
                .map(AgentFixture::tree)
                .containsExactly("choice(when(a b)) d", "choice(otherwise(c)) d");
    }

    @Test
    void numbersThePartsOfNestedSplits() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .split(routes.body().tokenize(";")).id("outer")
                .split(routes.body().tokenize(",")).id("inner").log("a").id("a").end()
                .log("b").id("b")
            .end()
            .log("c").id("c"));
        // spotless:on
        send("1,2;3");

        assertThat(tree(execution("main"))).isEqualTo("outer(inner#0(a#0 a#1) b#0 inner#1(a#0) b#1) c");
    }

    @Test
    void keepsParallelPartsApart() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .split(routes.body()).parallelProcessing()
                .filter(routes.constant(true)).id("part").log("a").id("a").log("b").id("b").end()
            .end());
        // spotless:on
        send(IntStream.range(0, 300).boxed().toList());

        String tree = tree(execution("main"));
        assertThat(tree).matches("split\\((part#\\d+\\(a b\\) ?){300}\\)");
        IntStream.range(0, 300).forEach(index -> assertThat(tree).contains("part#" + index + "("));
    }

    @Test
    void recordsEachBranchOfAMulticast() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .multicast().to("mock:a").id("a").to("mock:b").id("b").end()
            .log("c").id("c"));
        // spotless:on
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("multicast(a#0 b#1) c");
    }

    @Test
    void recordsEachRoundOfNestedLoops() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .loop(2).id("outer")
                .loop(3).id("inner").log("a").id("a").end()
                .log("b").id("b")
            .end());
        // spotless:on
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("outer(inner#0(a#0 a#1 a#2) b#0 inner#1(a#0 a#1 a#2) b#1)");
    }

    @Test
    void followsAnExchangeAcrossThreads() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .delay(40).asyncDelayed().id("wait").end()
            .threads(1).id("handover")
            .process(exchange -> exchange.getIn().setBody(Thread.currentThread().getName())).id("a"));
        // spotless:on

        assertThat(send("x").getIn().getBody())
                .isNotEqualTo(Thread.currentThread().getName());
        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("wait handover a");
        assertThat(step(execution, "wait").get("durationMs").asLong()).isGreaterThanOrEqualTo(40);
    }

    @Test
    void leavesABranchThatTimedOutAsRunning() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .multicast().parallelProcessing().timeout(500).process(exchange -> release.await()).id("stuck").end());
        // spotless:on
        send("x");
        soon().until(() -> !server.records(StubServer.EXECUTIONS).isEmpty());
        release.countDown();

        assertThat(text(execution("main"), "status")).isEqualTo("COMPLETED");
        assertThat(tree(execution("main"))).isEqualTo("multicast(stuck#0~)");
    }

    @Test
    void isNotMisledByARouteThatWipesItsExchange() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .removeProperties("*")
                .removeHeaders("*")
                .log("a")
                .id("a")
                .stop()
                .log("never"));
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("removeProperties removeHeaders a stop");
    }

    @Test
    void givesWhatAnAggregateReleasesItsOwnExecution() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .errorHandler(routes.defaultErrorHandler().maximumRedeliveries(1).redeliveryDelay(0))
            .aggregate(routes.constant("all"), AggregationStrategies.useLatest()).id("pair").completionSize(2)
                .process(AgentFixture::failIfBad).id("a")
            .end());
        // spotless:on
        Stream.of("good", "good", "bad", "bad").forEach(this::send);
        soon().until(() -> server.records(StubServer.EXECUTIONS).size() == 6);

        Map<Boolean, List<JsonNode>> byContinuation = executions("main").stream()
                .collect(Collectors.partitioningBy(
                        each -> "pair".equals(text(each.path("attributes"), "wadi.continues"))));
        assertThat(byContinuation.get(false)).map(AgentFixture::tree).containsExactly("pair", "pair", "pair", "pair");
        assertThat(byContinuation.get(true))
                .map(each -> text(each, "status") + " " + tree(each))
                .containsExactly("COMPLETED pair(a)", "FAILED pair!(a! a!)");
    }

    @Test
    void leavesOutTheStepsOfAnOnCompletion() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .onCompletion()
                .to("mock:done")
                .end()
                .log("a")
                .id("a"));
        send("x");

        assertThat(context.getEndpoint("mock:done", MockEndpoint.class).getReceivedCounter())
                .isOne();
        assertThat(tree(execution("main"))).isEqualTo("a");
    }

    @Test
    void leavesOutTheStepsOfAnIntercept() throws Exception {
        start(routes -> {
            routes.intercept().to("mock:spy");
            routes.interceptSendToEndpoint("mock:out").to("mock:spy");
            routes.from("direct:in")
                    .routeId("main")
                    .to("mock:out")
                    .id("a")
                    .log("b")
                    .id("b");
        });
        send("x");

        assertThat(context.getEndpoint("mock:spy", MockEndpoint.class).getReceivedCounter())
                .isGreaterThanOrEqualTo(3);
        assertThat(tree(execution("main"))).isEqualTo("a b");
    }

    @Test
    void limitsTheStepsButKeepsTheFailedOnes() throws Exception {
        settings.put("wadi.max-steps", "3");
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .split(routes.body().tokenize(","))
                .filter(routes.constant(true)).id("part").process(AgentFixture::failIfBad).id("a").end()
            .end());
        // spotless:on
        send("1,2,3,bad,5");

        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("split!(part#0(a) part#3!(a!))");
        assertThat(text(execution.get("attributes"), "wadi.omitted-steps")).isEqualTo("6");
    }

    @Test
    void reportsALongExecutionAsRunningFirst() throws Exception {
        settings.put("wadi.running-after-ms", "500");
        CountDownLatch release = new CountDownLatch(1);
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .log("a")
                .id("a")
                .process(exchange -> release.await())
                .id("slow"));
        CompletableFuture<Exchange> done = CompletableFuture.supplyAsync(() -> send("x"));
        soon().until(() -> !server.records(StubServer.EXECUTIONS).isEmpty());
        release.countDown();
        done.get();

        List<JsonNode> records = executions("main");
        assertThat(records)
                .map(each -> text(each, "status") + " " + tree(each))
                .containsExactly("RUNNING a slow~", "COMPLETED a slow");
        assertThat(records.get(0).has("durationMs")).isFalse();
        assertThat(records.get(0).get("executionId")).isEqualTo(records.get(1).get("executionId"));
        assertThat(records.get(0).get("startTime")).isEqualTo(records.get(1).get("startTime"));
    }
}
