package io.wadi.agent.base;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    private static JsonNode parse(Json json) throws IOException {
        return new ObjectMapper().readTree(json.toBytes());
    }

    @Test
    void writesEveryCodePoint() throws IOException {
        StringBuilder text = new StringBuilder();
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(each -> Character.getType(each) != Character.SURROGATE)
                .forEach(text::appendCodePoint);

        assertThat(parse(new Json().value(text.toString())).textValue()).isEqualTo(text.toString());
    }

    @Test
    void replacesHalfASurrogatePair() throws IOException {
        assertThat(parse(new Json().value("a\uD83D b\uDE00")).textValue()).isEqualTo("a\uFFFD b\uFFFD");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 9, 10, 999, 1000, -1, 1_000_000_000_000_000_000L, Long.MAX_VALUE, Long.MIN_VALUE})
    void writesWholeNumbers(long number) {
        assertThat(new Json().value(number).toBytes()).asString().isEqualTo(Long.toString(number));
    }
}
