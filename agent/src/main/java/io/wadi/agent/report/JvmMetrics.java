package io.wadi.agent.report;

import com.sun.management.OperatingSystemMXBean;
import io.wadi.agent.base.Json;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Samples the JVM for {@code POST /api/v1/data/metrics}. */
final class JvmMetrics {
    private JvmMetrics() {}

    /** Returns JSON lines. */
    static byte[] sample(byte[] identity, long dropped) {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        Map<String, Number> values = new LinkedHashMap<>();
        values.put("jvm.memory.heap.used", memory.getHeapMemoryUsage().getUsed());
        values.put("jvm.memory.heap.max", memory.getHeapMemoryUsage().getMax());
        values.put("jvm.memory.nonheap.used", memory.getNonHeapMemoryUsage().getUsed());
        values.put("jvm.threads.live", ManagementFactory.getThreadMXBean().getThreadCount());
        values.put("jvm.gc.count", sumOverCollectors(GarbageCollectorMXBean::getCollectionCount));
        values.put("jvm.gc.time", sumOverCollectors(GarbageCollectorMXBean::getCollectionTime));
        values.put("process.cpu.usage", cpuUsage());
        values.put("wadi.agent.dropped", dropped);

        long now = System.currentTimeMillis();
        Json json = new Json();
        values.forEach((name, value) -> {
            // The JVM gives a negative number, or NaN, for what it cannot measure.
            if (value.doubleValue() >= 0) {
                json.beginObject().encoded(identity).member("metricName", name);
                json.name("metricValue").value(value.doubleValue());
                json.name("collectedAt").value(now).endObject().endLine();
            }
        });
        return json.toBytes();
    }

    private static long sumOverCollectors(ToLongFunction<GarbageCollectorMXBean> measure) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(measure)
                .filter(value -> value > 0)
                .sum();
    }

    private static double cpuUsage() {
        // A trimmed runtime image may lack this module.
        if (ModuleLayer.boot().findModule("jdk.management").isPresent()
                && ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system) {
            return system.getProcessCpuLoad();
        }
        return Double.NaN;
    }
}
