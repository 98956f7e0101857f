package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.wadi.agent.StubServer.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryTest extends AgentFixture {
    private static final String EXECUTIONS = StubServer.EXECUTIONS;
    private static final String DROPPED = "wadi.agent.dropped";

    private void startAndSend(int count) throws Exception {
        start(routes -> routes.from("direct:in").routeId("main").process(AgentFixture::pass));
        for (int index = 0; index < count; index++) {
            assertThat(send("x", Map.of("WadiCorrelationId", "order-" + index)).getException())
                    .isNull();
        }
    }

    private void flushOnlyAtShutdown() {
        settings.put("wadi.flush-interval-ms", "600000");
    }

    @Test
    void sendsCompressedBatchesWhenTheyFillAndTheRestAtShutdown() throws Exception {
        flushOnlyAtShutdown();
        startAndSend(3000);
        soon().until(() -> !server.requests(EXECUTIONS).isEmpty());

        assertThat(executions("main"))
                .map(each -> text(each, "executionId"))
                .hasSize(3000)
                .doesNotHaveDuplicates();
        assertThat(server.requests(EXECUTIONS))
                .hasSizeLessThan(10)
                .allMatch(request -> "gzip".equals(request.headers().getFirst("Content-Encoding")));
    }

    @Test
    void reportsExchangesThatFinishDuringAGracefulShutdown() throws Exception {
        start(routes -> routes.from("direct:in")
                .routeId("main")
                .process(exchange -> soon().until(() -> context.isStopping()))
                .id("last"));
        CompletableFuture<Exchange> done = CompletableFuture.supplyAsync(() -> send("x"));
        soon().until(() -> context.getInflightRepository().size("main") == 1);

        assertThat(tree(execution("main"))).isEqualTo("last");
        assertThat(done.get().getException()).isNull();
    }

    @Test
    void waitsAsLongAsRetryAfterSaysAndResendsTheSameBatch() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        server.answer(
                EXECUTIONS,
                request -> attempts.incrementAndGet() == 1 ? new Answer(503, "{}", "1") : Answer.accepting(request));
        startAndSend(1);

        assertThat(executions("main")).hasSize(1);
        List<StubServer.Request> requests = server.requests(EXECUTIONS);
        assertThat(requests).hasSize(2);
        assertThat(requests.get(1).text()).isEqualTo(requests.get(0).text());
        assertThat(Duration.ofNanos(requests.get(1).nanos() - requests.get(0).nanos()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 404, 429, 500, 502})
    void keepsABatchThroughAnswersThatCanChange(int status) throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        server.answer(
                EXECUTIONS,
                request -> attempts.incrementAndGet() == 1 ? Answer.refusing(status) : Answer.accepting(request));
        startAndSend(3);

        assertThat(executions("main")).hasSize(3);
    }

    @Test
    void catchesUpWithAServerThatStartsLate() throws Exception {
        int port = StubServer.freePort();
        server.close();
        settings.put("wadi.url", "http://127.0.0.1:" + port);
        startAndSend(50);
        server = new StubServer(port);
        soon().until(() -> !server.records("/heartbeat").isEmpty());

        assertThat(executions("main")).hasSize(50);
    }

    @Test
    void splitsABatchThatIsTooLargeAndDropsOnlyWhatCanNeverFit() throws Exception {
        flushOnlyAtShutdown();
        server.answer(
                EXECUTIONS,
                request -> request.records().size() > 3 || request.text().contains("order-7")
                        ? Answer.refusing(413)
                        : Answer.accepting(request));
        startAndSend(20);

        assertThat(executions("main"))
                .map(each -> text(each, "correlationId"))
                .hasSize(19)
                .doesNotHaveDuplicates()
                .doesNotContain("order-7");
        assertThat(lastMetric(DROPPED)).isOne();
    }

    @Test
    void countsRejectedRecordsAndDoesNotResendThem() throws Exception {
        server.answer(EXECUTIONS, request -> {
            String rejected =
                    request.text().contains("order-0") ? "{\"index\": 0, \"reason\": \"not \\\"accepted\\\": 0\"}" : "";
            int accepted = request.records().size() - (rejected.isEmpty() ? 0 : 1);
            return new Answer(202, "{\"rejected\": [" + rejected + "], \"accepted\": " + accepted + "}", null);
        });
        startAndSend(5);

        assertThat(executions("main")).hasSize(5);
        assertThat(lastMetric(DROPPED)).isOne();
    }

    @Test
    void dropsABatchThatTheServerCallsInvalid() throws Exception {
        server.answer(EXECUTIONS, request -> Answer.refusing(400));
        startAndSend(4);
        stop();

        assertThat(server.requests(EXECUTIONS))
                .flatMap(StubServer.Request::records)
                .hasSize(4);
        assertThat(lastMetric(DROPPED)).isEqualTo(4);
    }

    @Test
    void neverBlocksARouteAndAccountsForWhatDidNotFit() throws Exception {
        settings.put("wadi.queue-bytes", "20000");
        CountDownLatch release = new CountDownLatch(1);
        server.answer(EXECUTIONS, request -> {
            release.await();
            return Answer.accepting(request);
        });
        startAndSend(5000);
        release.countDown();

        int delivered = executions("main").size();
        assertThat(delivered).isBetween(1, 4000);
        assertThat(lastMetric(DROPPED)).isEqualTo(5000 - delivered);
    }

    @Test
    void doesNotHoldUpAShutdownForAServerThatHangs() throws Exception {
        settings.put("wadi.shutdown-timeout-ms", "300");
        server.answer(EXECUTIONS, request -> {
            new CountDownLatch(1).await();
            return Answer.accepting(request);
        });
        startAndSend(3);

        assertTimeout(Duration.ofSeconds(10), this::stop);
        assertThat(lastMetric(DROPPED)).isEqualTo(3);
    }

    @AfterEach
    void awaitTheEndOfTheAgentsThreads() {
        stopEverything();
        soon().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("wadi-")));
    }
}
