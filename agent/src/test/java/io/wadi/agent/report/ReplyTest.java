package io.wadi.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"7|7", "86400|600", "-1|0", "soon|0", "|0", "Wed, 21 Oct 2015 07:28:00 GMT|0"})
    void readsRetryAfterWithinBounds(String header, long seconds) {
        assertThat(Reply.parseRetryAfter(header)).hasSeconds(seconds);
    }

    @Test
    void readsRetryAfterAsADate() {
        String inAMinute = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(1));

        assertThat(Reply.parseRetryAfter(inAMinute)).isBetween(Duration.ofSeconds(50), Duration.ofSeconds(60));
    }
}
