package io.wadi.agent.base;

import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.util.InetAddressUtil;

/** The {@code wadi.*} properties. Camel looks them up in the environment, system properties and property files. */
public record Settings(
        String url,
        Optional<String> token,
        String application,
        String environment,
        String instance,
        String correlationHeader,
        List<String> attributeHeaders,
        Map<String, String> attributeExpressions,
        Capture capture,
        int captureLimit,
        int maxSteps,
        int queueBytes,
        Duration flushInterval,
        Duration runningAfter,
        Duration metricsInterval,
        Duration shutdownTimeout) {

    /** When bodies and headers are sent. */
    public enum Capture {
        OFF,
        ON_FAILURE,
        ALWAYS
    }

    /**
     * Returns nothing when {@code wadi.url} is not set.
     *
     * @throws IllegalArgumentException naming the setting whose value is invalid
     */
    public static Optional<Settings> read(CamelContext context) {
        Source source = new Source(context);
        return source.text("wadi.url").map(url -> read(source, url));
    }

    private static Settings read(Source source, String url) {
        String application = source.text("wadi.application")
                .or(() -> source.text("spring.application.name"))
                .orElseGet(source.context::getName);
        return new Settings(
                checkedUrl(url),
                source.text("wadi.token"),
                application,
                source.text("wadi.environment").orElse("default"),
                source.text("wadi.instance").orElseGet(() -> defaultInstance(application)),
                source.text("wadi.correlation-header").orElse("WadiCorrelationId"),
                source.list("wadi.attributes.headers"),
                expressions(source),
                source.text("wadi.capture").map(Settings::capture).orElse(Capture.OFF),
                source.number("wadi.capture-limit", 4096),
                source.number("wadi.max-steps", 10_000),
                source.number("wadi.queue-bytes", 32 << 20),
                Duration.ofMillis(source.number("wadi.flush-interval-ms", 1000)),
                Duration.ofMillis(source.number("wadi.running-after-ms", 5000)),
                Duration.ofMillis(source.number("wadi.metrics-interval-ms", 15_000)),
                Duration.ofMillis(source.number("wadi.shutdown-timeout-ms", 5000)));
    }

    @Override
    public String toString() {
        return "Settings[" + url + "]"; // The generated form would show the token.
    }

    private static String checkedUrl(String text) {
        String remedy = "wadi.url must look like http://host:8081, with any credential in wadi.token";
        URI url;
        try {
            url = URI.create(text);
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException(remedy, malformed);
        }
        boolean http = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
        String authority = url.getRawAuthority();
        if (!http || authority == null || authority.contains("@") || url.getRawQuery() != null) {
            throw new IllegalArgumentException(remedy);
        }
        return text.replaceFirst("/+$", "");
    }

    private static String defaultInstance(String application) {
        String name = application + "-" + InetAddressUtil.getLocalHostNameSafe() + "-"
                + ProcessHandle.current().pid();
        return name.replaceAll("[^\\w.-]", "-");
    }

    private static Capture capture(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "off", "false" -> Capture.OFF; // YAML reads a bare off as false.
            case "on-failure" -> Capture.ON_FAILURE;
            case "always" -> Capture.ALWAYS;
            default -> throw new IllegalArgumentException("wadi.capture must be off, on-failure or always");
        };
    }

    private static Map<String, String> expressions(Source source) {
        Map<String, String> expressions = new LinkedHashMap<>();
        for (String name : source.list("wadi.attributes.expressions")) {
            String key = "wadi.attribute." + name;
            expressions.put(
                    name,
                    source.text(key)
                            .filter(text -> text.matches("(?s)\\w+:.+"))
                            .orElseThrow(() -> new IllegalArgumentException(key + " must be LANGUAGE:EXPRESSION")));
        }
        return expressions;
    }

    private record Source(CamelContext context) {
        Optional<String> text(String key) {
            return context.getPropertiesComponent()
                    .resolveProperty(key)
                    .map(String::strip)
                    .filter(text -> !text.isEmpty());
        }

        List<String> list(String key) {
            return Arrays.stream(text(key).orElse("").split(","))
                    .map(String::strip)
                    .filter(name -> !name.isEmpty())
                    .toList();
        }

        int number(String key, int fallback) {
            String digits = text(key).orElse(Integer.toString(fallback));
            if (!digits.matches("[1-9]\\d{0,9}") || Long.parseLong(digits) > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(key + " must be a whole number from 1 to " + Integer.MAX_VALUE);
            }
            return Integer.parseInt(digits);
        }
    }
}
