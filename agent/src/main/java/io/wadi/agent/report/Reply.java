package io.wadi.agent.report;

import io.wadi.agent.base.Text;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server's answer, or the lack of one. {@code retryAfter} is zero when the server named no time. */
record Reply(int status, String body, Duration retryAfter) {
    private static final int NO_ANSWER = 0;
    private static final int DESCRIPTION_LIMIT = 300;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(10);

    static Reply none(String cause) {
        return new Reply(NO_ANSWER, cause, Duration.ZERO);
    }

    /** Reads seconds or an HTTP date. */
    static Duration parseRetryAfter(String header) {
        if (header == null) {
            return Duration.ZERO;
        }
        try {
            Duration wait = header.matches("\\d{1,9}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            ZonedDateTime.now(), ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
            if (wait.isNegative()) {
                return Duration.ZERO;
            }
            return wait.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : wait;
        } catch (DateTimeParseException unreadable) {
            return Duration.ZERO;
        }
    }

    boolean isSuccess() {
        return status / 100 == 2;
    }

    boolean isTooLarge() {
        return status == HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
    }

    /** Only a fault in the request itself is final. A refused token or a proxy's 404 can be put right meanwhile. */
    boolean isWorthRetrying() {
        return !isSuccess() && !isTooLarge() && status != HttpURLConnection.HTTP_BAD_REQUEST;
    }

    /** A member that holds a whole number. Inside a JSON string its quotes would be escaped, so they cannot match. */
    OptionalLong number(String member) {
        Matcher matcher =
                Pattern.compile('"' + member + "\"\\s*:\\s*(\\d{1,18})").matcher(body);
        return matcher.find() ? OptionalLong.of(Long.parseLong(matcher.group(1))) : OptionalLong.empty();
    }

    String describe() {
        String text = Text.clip(body, DESCRIPTION_LIMIT).replaceAll("\\s+", " ");
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN) {
            return "HTTP " + status + " " + text + " (check wadi.token)";
        }
        return status == NO_ANSWER ? text : "HTTP " + status + " " + text;
    }
}
