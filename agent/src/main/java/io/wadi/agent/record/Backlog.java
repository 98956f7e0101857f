package io.wadi.agent.record;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** The executions that the server has not been told about. Routes add to it without ever waiting; one thread takes. */
public final class Backlog {
    private static final int BATCH_HEAP_BYTES = 512 << 10;

    private final long capacity;
    private final long batchBytes;
    private final Map<Long, Execution> running = new ConcurrentHashMap<>();
    private final Queue<Waiting> finished = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private volatile Runnable batchListener = () -> {};

    private record Waiting(Execution execution, int bytes) {}

    public Backlog(long capacity) {
        this.capacity = capacity;
        batchBytes = Math.min(BATCH_HEAP_BYTES, capacity / 2);
    }

    /** The listener runs on a route's thread when enough for a batch has gathered, and must not block. */
    public void onBatchReady(Runnable listener) {
        batchListener = listener;
    }

    void began(Execution execution) {
        running.put(execution.number, execution);
    }

    /** Queues the execution, or drops and counts it when there is no room. */
    void finished(Execution execution) {
        running.remove(execution.number);
        int bytes = execution.heapBytes();
        long total = waitingBytes.addAndGet(bytes);
        if (total > capacity) {
            waitingBytes.addAndGet(-bytes);
            countDropped(1);
            return;
        }
        finished.add(new Waiting(execution, bytes));
        if (total >= batchBytes && total - bytes < batchBytes) {
            batchListener.run();
        }
    }

    /** The oldest finished execution, or null. */
    public Execution poll() {
        Waiting next = finished.poll();
        if (next == null) {
            return null;
        }
        waitingBytes.addAndGet(-next.bytes);
        return next.execution;
    }

    public boolean isEmpty() {
        return finished.isEmpty();
    }

    public boolean hasFullBatch() {
        return waitingBytes.get() >= batchBytes;
    }

    /** The executions that have been running for {@code age}. Each is returned once. */
    public List<Execution> takeRunningFor(Duration age) {
        long cutoff = System.nanoTime() - age.toNanos();
        List<Execution> old = new ArrayList<>();
        for (Execution execution : running.values()) {
            if (execution.root.startNanos - cutoff <= 0 && running.remove(execution.number) != null) {
                old.add(execution);
            }
        }
        return old;
    }

    public void countDropped(long records) {
        dropped.addAndGet(records);
    }

    /** Records lost since the application started, for whatever reason. */
    public long dropped() {
        return dropped.get();
    }
}
