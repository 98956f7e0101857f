package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FailureTest extends AgentFixture {
    @Test
    void describesAFailureOnTheExecutionAndOnTheStepThatThrew() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .choice().when(routes.constant(true)).process(AgentFixture::fail).id("a").end()
            .log("never"));
        // spotless:on

        assertThat(send("stock").getException()).hasMessage("no stock");
        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("choice!(when!(a!))");
        for (JsonNode record : List.of(execution, step(execution, "a"))) {
            assertThat(text(record, "status")).isEqualTo("FAILED");
            assertThat(text(record, "errorType")).isEqualTo("java.lang.IllegalStateException");
            assertThat(text(record, "errorMessage")).isEqualTo("no stock");
            assertThat(text(record, "errorStackTrace")).contains("AgentFixture.fail");
        }
        assertThat(execution.get("processors").findValues("errorStackTrace")).hasSize(1);
    }

    @Test
    void showsOnlyTheClausesOfATryThatRan() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .doTry().process(AgentFixture::failIfBad).id("a").log("b").id("b")
            .doCatch(IOException.class).log("never")
            .doCatch(IllegalStateException.class).log("c").id("c")
            .doFinally().log("d").id("d")
            .end()
            .log("e").id("e"));
        // spotless:on
        send("good");
        send("bad");

        assertThat(executions("main"))
                .map(each -> text(each, "status") + " " + tree(each))
                .containsExactly(
                        "COMPLETED doTry(a b doFinally(d)) e", "COMPLETED doTry(a! doCatch(c) doFinally(d)) e");
    }

    @Test
    void failsATryThatOnlyHasAFinally() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .doTry()
                .process(AgentFixture::fail)
                .id("a")
                .doFinally()
                .log("b")
                .id("b")
                .end());
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("doTry!(a! doFinally(b))");
    }

    @Test
    void startsATryAnewInEachRoundOfALoop() throws Exception {
        // spotless:off
        start(routes -> routes.from("direct:in").routeId("main")
            .loop(2)
                .doTry().process(AgentFixture::fail).id("a").doCatch(Exception.class).log("b").id("b").end()
            .end());
        // spotless:on
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("loop(doTry#0(a! doCatch(b)) doTry#1(a! doCatch(b)))");
    }

    @Test
    void completesWhenAnOnExceptionHandlesTheFailure() throws Exception {
        start(routes -> {
            routes.onException(IllegalStateException.class)
                    .handled(true)
                    .log("a")
                    .id("a")
                    .log("b")
                    .id("b");
            routes.from("direct:other").routeId("other").log("unused");
            routes.from("direct:in")
                    .routeId("main")
                    .process(AgentFixture::fail)
                    .id("work")
                    .log("never");
        });
        send("x");

        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("work! onException(a b)");
        assertThat(text(execution, "status")).isEqualTo("COMPLETED");
        assertThat(text(execution.get("attributes"), "wadi.handled")).isEqualTo("java.lang.IllegalStateException");
    }

    @Test
    void failsWhenAnOnExceptionDoesNotHandleTheFailure() throws Exception {
        start(routes -> {
            routes.onException(Exception.class).log("a").id("a");
            routes.from("direct:in")
                    .routeId("main")
                    .choice()
                    .when(routes.constant(true))
                    .process(AgentFixture::fail)
                    .id("work");
        });
        send("x");

        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("choice!(when!(work! onException(a)))");
        assertThat(text(execution, "status")).isEqualTo("FAILED");
    }

    @Test
    void goesOnInTheSamePartAfterAContinuedFailure() throws Exception {
        start(routes -> {
            routes.onException(Exception.class).continued(true).log("a").id("a");
            routes.from("direct:in")
                    .routeId("main")
                    .split(routes.body().tokenize(","))
                    .process(AgentFixture::failIfBad)
                    .id("work")
                    .log("b")
                    .id("b");
        });
        send("good,bad");

        assertThat(tree(execution("main"))).isEqualTo("split(work#0 b#0 work#1! onException#1(a) b#1)");
    }

    @Test
    void recordsEachRedelivery() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        start(routes -> {
            routes.errorHandler(routes.defaultErrorHandler()
                    .maximumRedeliveries(5)
                    .redeliveryDelay(5)
                    .asyncDelayedRedelivery());
            routes.from("direct:in")
                    .routeId("main")
                    .choice()
                    .when(routes.constant(true))
                    .process(exchange -> {
                        if (attempts.incrementAndGet() < 3) {
                            fail(exchange);
                        }
                    })
                    .id("flaky")
                    .end()
                    .log("a")
                    .id("a");
        });
        send("x");

        JsonNode execution = execution("main");
        assertThat(tree(execution)).isEqualTo("choice(when(flaky! flaky! flaky)) a");
        assertThat(text(execution, "status")).isEqualTo("COMPLETED");
    }

    @Test
    void tiesADeadLetterToTheExecutionThatGaveUp() throws Exception {
        start(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead")
                    .maximumRedeliveries(1)
                    .redeliveryDelay(0));
            routes.from("direct:dead").routeId("dead").log("a").id("a");
            routes.from("direct:in").routeId("main").process(AgentFixture::fail).id("work");
        });
        send("x");

        assertThat(tree(execution("main"))).isEqualTo("work! work!");
        assertThat(execution("main").get("attributes").has("wadi.handled")).isTrue();
        assertThat(execution("dead").get("correlationId"))
                .isEqualTo(execution("main").get("correlationId"));
    }

    @Test
    void countsARollbackAsAFailure() throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").markRollbackOnly());
        send("x");

        assertThat(text(execution("main"), "status")).isEqualTo("FAILED");
        assertThat(text(execution("main"), "errorType")).isEqualTo("Rollback");
    }

    @Test
    void masksCredentialsInErrors() throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").process(AgentFixture::fail));
        send("answer from https://ann:hunter2@127.0.0.1/a?token=abc123&page=2");

        assertThat(text(execution("main"), "errorMessage"))
                .isEqualTo("no answer from https://ann:xxxxxx@127.0.0.1/a?token=xxxxxx&page=2");
        assertThat(traffic()).doesNotContain("hunter2", "token=abc123");
    }
}
