package io.wadi.agent.report;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Growing waits between retries, spread at random so that a fleet does not return all at once. */
final class Backoff {
    private static final long FIRST_MS = 200;
    private static final long LONGEST_MS = 10_000;

    private long ceilingMs = FIRST_MS;

    /** Never shorter than what the server asked for. */
    Duration next(Reply reply) {
        long waitMs = ThreadLocalRandom.current().nextLong(ceilingMs / 2, ceilingMs);
        ceilingMs = Math.min(2 * ceilingMs, LONGEST_MS);
        return Duration.ofMillis(Math.max(waitMs, reply.retryAfter().toMillis()));
    }

    void reset() {
        ceilingMs = FIRST_MS;
    }
}
