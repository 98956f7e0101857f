package io.wadi.agent.report;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon thread that works in rounds, and gets a limited time to finish when it is stopped. */
public abstract class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(1);

    private final String name;
    private final Semaphore wakeUps = new Semaphore(0);
    private Thread thread;
    private volatile boolean stopping;

    Worker(String name) {
        this.name = name;
    }

    /** Does what is due, and returns the time until the next round. */
    abstract Duration work() throws InterruptedException;

    /** Runs once after the last round, and is interrupted when its time is up. */
    abstract void finish() throws InterruptedException;

    /** Runs on the stopping thread after {@link #finish} has ended or run out of time. */
    abstract void stopped();

    public final void start() {
        thread = new Thread(this::run, name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Starts the next round early. Never blocks. */
    public final void wake() {
        wakeUps.release();
    }

    public final void stop(Duration timeout) {
        stopping = true;
        wake();
        try {
            thread.join(timeout.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
        stopped();
    }

    final boolean isStopping() {
        return stopping;
    }

    /** Sleeps until the time is up or {@link #wake} is called. */
    final void pause(Duration duration) throws InterruptedException {
        if (wakeUps.tryAcquire(duration.toNanos(), TimeUnit.NANOSECONDS)) {
            wakeUps.drainPermits();
        }
    }

    private void run() {
        try {
            while (!stopping) {
                Duration idle = guardedWork();
                if (!stopping) {
                    pause(idle);
                }
            }
            finish();
        } catch (InterruptedException outOfTime) {
            Thread.currentThread().interrupt();
        }
    }

    private Duration guardedWork() throws InterruptedException {
        try {
            return work();
        } catch (RuntimeException unexpected) {
            LOG.warn("Thread {} met an unexpected error and goes on", name, unexpected);
            return PAUSE_AFTER_FAULT;
        }
    }
}
