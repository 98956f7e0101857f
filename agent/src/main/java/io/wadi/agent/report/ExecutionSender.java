package io.wadi.agent.report;

import io.wadi.agent.base.Json;
import io.wadi.agent.base.Settings;
import io.wadi.agent.record.Backlog;
import io.wadi.agent.record.Execution;
import io.wadi.agent.record.ExecutionWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the backlog in batches. It keeps a batch until the server has answered for it; resending is always safe. */
public final class ExecutionSender extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(ExecutionSender.class);
    private static final int BATCH_BYTES = 1 << 20;
    private static final Duration RETRY_WHILE_STOPPING = Duration.ofMillis(200);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);

    private final Settings settings;
    private final Server server;
    private final Backlog backlog;
    private final ExecutionWriter writer;
    private final Backoff backoff = new Backoff();
    private final Json batch = new Json();

    /** Records that were taken from the backlog and that the server has not answered for. */
    private final AtomicInteger unanswered = new AtomicInteger();

    private long nextWarningNanos = System.nanoTime();

    public ExecutionSender(Settings settings, Server server, Backlog backlog) {
        super("wadi-executions");
        this.settings = settings;
        this.server = server;
        this.backlog = backlog;
        writer = new ExecutionWriter(server.identity());
    }

    @Override
    Duration work() throws InterruptedException {
        sendBatch();
        return backlog.hasFullBatch() ? Duration.ZERO : settings.flushInterval();
    }

    @Override
    void finish() throws InterruptedException {
        do {
            sendBatch();
        } while (!backlog.isEmpty());
    }

    @Override
    void stopped() {
        int unsent = unanswered.getAndSet(0);
        while (backlog.poll() != null) {
            unsent++;
        }
        if (unsent > 0) {
            backlog.countDropped(unsent);
            LOG.warn("{} executions were not confirmed by Wadi within wadi.shutdown-timeout-ms", unsent);
        }
    }

    private void sendBatch() throws InterruptedException {
        for (Execution execution : backlog.takeRunningFor(settings.runningAfter())) {
            if (writer.writeRunning(batch, execution)) {
                unanswered.incrementAndGet();
            }
            if (batch.size() >= BATCH_BYTES) {
                flush();
            }
        }
        while (batch.size() < BATCH_BYTES) {
            Execution execution = backlog.poll();
            if (execution == null) {
                break;
            }
            unanswered.incrementAndGet();
            writer.writeFinished(batch, execution);
        }
        flush();
    }

    private void flush() throws InterruptedException {
        if (batch.size() > 0) {
            byte[] lines = batch.toBytes();
            batch.clear();
            deliver(lines, unanswered.get());
        }
    }

    private void deliver(byte[] lines, int count) throws InterruptedException {
        Reply reply = postUntilAnswered(lines);
        if (reply.isTooLarge() && count > 1) {
            int middle = endOfLine(lines, count / 2);
            deliver(Arrays.copyOfRange(lines, 0, middle), count / 2);
            deliver(Arrays.copyOfRange(lines, middle, lines.length), count - count / 2);
            return;
        }
        unanswered.addAndGet(-count);
        long rejected = reply.isSuccess() ? count - reply.number("accepted").orElse(count) : count;
        if (rejected > 0) {
            backlog.countDropped(rejected);
            if (System.nanoTime() - nextWarningNanos >= 0) {
                nextWarningNanos = System.nanoTime() + WARNING_INTERVAL.toNanos();
                LOG.warn("Wadi rejected {} of {} executions: {}", rejected, count, reply.describe());
            }
        }
    }

    private Reply postUntilAnswered(byte[] lines) throws InterruptedException {
        backoff.reset();
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Reply reply = server.postLines("/data/executions", lines);
            if (!reply.isWorthRetrying()) {
                return reply;
            }
            waitAfter(reply);
        }
    }

    /** A shutdown shortens the agent's own backoff, but not a wait that the server asked for. */
    private void waitAfter(Reply reply) throws InterruptedException {
        long start = System.nanoTime();
        Duration usual = backoff.next(reply);
        Duration hurried = reply.retryAfter().isZero() ? RETRY_WHILE_STOPPING : reply.retryAfter();
        while (true) {
            Duration left = (isStopping() ? hurried : usual).minusNanos(System.nanoTime() - start);
            if (left.isNegative()) {
                return;
            }
            pause(left);
        }
    }

    private static int endOfLine(byte[] lines, int lineNumber) {
        int position = 0;
        for (int seen = 0; seen < lineNumber; position++) {
            if (lines[position] == '\n') {
                seen++;
            }
        }
        return position;
    }
}
