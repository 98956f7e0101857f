package overhead;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** Runs the subject in a fresh JVM for each mode and run, and compares the medians. */
public final class Comparison {
    private static final double TARGET_RATIO = 0.5;
    private static final int WARM_UP_STEPS = 1_200_000;

    /** Unpaced, a reporter would fill its queue and look fast by dropping. A burst fits both queues. */
    private static final int STEPS_PER_BURST = 80_000;

    private enum Mode {
        BARE,
        AGENT,
        OTEL
    }

    /** Microseconds an exchange: elapsed on the route's thread, and CPU of the whole JVM including export. */
    private record Cost(double elapsed, double cpu) {}

    private final String agentJar;
    private final int exchanges;
    private final int steps;

    private Comparison(String agentJar, int exchanges, int steps) {
        this.agentJar = agentJar;
        this.exchanges = exchanges;
        this.steps = steps;
    }

    public static void main(String[] arguments) throws Exception {
        Comparison comparison =
                new Comparison(arguments[0], Integer.parseInt(arguments[1]), Integer.parseInt(arguments[3]));
        Map<Mode, List<Cost>> costs = new EnumMap<>(Mode.class);
        for (int run = 1; run <= Integer.parseInt(arguments[2]); run++) {
            for (Mode mode : Mode.values()) {
                Cost cost = comparison.measure(mode);
                costs.computeIfAbsent(mode, key -> new ArrayList<>()).add(cost);
                System.out.printf(
                        Locale.ROOT, "run %d %-5s elapsed %7.2f us, CPU %7.2f us%n", run, mode, cost.elapsed, cost.cpu);
            }
        }
        System.out.printf("%nmedian us an exchange     bare    agent     otel  added by agent / by otel%n");
        double ratio = summarize("elapsed in the route", costs, Cost::elapsed);
        summarize("CPU of the whole JVM", costs, Cost::cpu);
        if (ratio > TARGET_RATIO) {
            System.out.println("The agent misses its target of " + TARGET_RATIO + " for elapsed time.");
            System.exit(1);
        }
    }

    private static double summarize(String title, Map<Mode, List<Cost>> costs, ToDoubleFunction<Cost> measure) {
        double bare = median(costs.get(Mode.BARE), measure);
        double agent = median(costs.get(Mode.AGENT), measure);
        double otel = median(costs.get(Mode.OTEL), measure);
        double ratio = (agent - bare) / (otel - bare);
        System.out.printf(Locale.ROOT, "%-21s %8.2f %8.2f %8.2f  %.2f%n", title, bare, agent, otel, ratio);
        return ratio;
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> measure) {
        double[] sorted = costs.stream().mapToDouble(measure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private Cost measure(Mode mode) throws IOException, InterruptedException {
        try (Sink sink = new Sink()) {
            Process subject = new ProcessBuilder(command(mode, sink.url()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try {
                drive(subject, sink, mode, WARM_UP_STEPS / steps);
                long cpuBefore = cpuNanos(subject);
                long elapsed = drive(subject, sink, mode, exchanges);
                return new Cost(elapsed / 1e3 / exchanges, (cpuNanos(subject) - cpuBefore) / 1e3 / exchanges);
            } finally {
                subject.outputWriter().close();
                if (!subject.waitFor(10, TimeUnit.SECONDS)) {
                    subject.destroyForcibly();
                }
            }
        }
    }

    /** Returns the nanoseconds spent in the route, once the sink has every record. */
    private long drive(Process subject, Sink sink, Mode mode, int count) throws IOException, InterruptedException {
        Writer commands = subject.outputWriter();
        BufferedReader timings = subject.inputReader();
        int recordsPerExchange = switch (mode) {
            case BARE -> 0;
            case AGENT -> 1;
            case OTEL -> steps + 1;
        };
        int fullBurst = Math.max(1, STEPS_PER_BURST / steps);
        long elapsed = 0;
        for (int left = count; left > 0; left -= fullBurst) {
            int burst = Math.min(left, fullBurst);
            long expected = sink.records() + (long) burst * recordsPerExchange;
            commands.append(burst + "\n").flush();
            elapsed += Long.parseLong(timings.readLine());
            awaitRecords(sink, expected);
        }
        return elapsed;
    }

    private static void awaitRecords(Sink sink, long expected) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (sink.records() < expected && System.nanoTime() < deadline) {
            Thread.sleep(2);
        }
        if (sink.records() != expected) {
            throw new IllegalStateException("expected " + expected + " records, but the sink has " + sink.records());
        }
    }

    private static long cpuNanos(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private List<String> command(Mode mode, String url) {
        String classpath = System.getProperty("java.class.path");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms512m",
                "-Xmx512m",
                "-XX:+AlwaysPreTouch",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                mode == Mode.AGENT ? classpath + File.pathSeparator + agentJar : classpath));
        command.addAll(
                switch (mode) {
                    case BARE -> List.of();
                    case AGENT -> List.of("-Dwadi.url=" + url, "-Dwadi.flush-interval-ms=50");
                    case OTEL ->
                        List.of(
                                "-Dcamel.opentelemetry2.enabled=true",
                                "-Dcamel.opentelemetry2.traceProcessors=true",
                                "-Dotel.java.global-autoconfigure.enabled=true",
                                "-Dotel.metrics.exporter=none",
                                "-Dotel.logs.exporter=none",
                                "-Dotel.exporter.otlp.protocol=http/protobuf",
                                "-Dotel.exporter.otlp.endpoint=" + url,
                                "-Dotel.bsp.max.queue.size=" + 2 * STEPS_PER_BURST,
                                "-Dotel.bsp.max.export.batch.size=8192", // About as many steps as a batch of the agent
                                // holds.
                                "-Dotel.bsp.schedule.delay=50");
                });
        command.addAll(List.of(Subject.class.getName(), Integer.toString(steps)));
        return command;
    }
}
