package io.wadi.agent.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.camel.component.netty.http.NettyChannelBufferStreamCache;
import org.apache.camel.converter.stream.ByteArrayInputStreamCache;
import org.apache.camel.converter.stream.InputStreamCache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
    private static final byte[] ORDER = "order 4711".getBytes(StandardCharsets.UTF_8);

    static List<InputStream> caches() {
        return List.of(
                new InputStreamCache(ORDER),
                new ByteArrayInputStreamCache(new ByteArrayInputStream(ORDER)),
                new NettyChannelBufferStreamCache(Unpooled.wrappedBuffer(ORDER)));
    }

    @ParameterizedTest
    @MethodSource("caches")
    void leavesAHalfReadStreamWhereItWas(InputStream cache) throws IOException {
        cache.skipNBytes(6);

        assertThat(Values.text(cache, 100)).isEqualTo("order 4711");
        assertThat(cache).hasContent("4711");
    }

    @Test
    void namesWhatItCannotReadSafely() {
        assertThat(Values.text(new ByteArrayInputStream(ORDER), 100)).isEqualTo("<java.io.ByteArrayInputStream>");
    }

    @Test
    void stopsInHugeAndCircularCollections() {
        List<Object> circular = new ArrayList<>();
        circular.add(circular);

        assertThat(Values.text(Collections.nCopies(Integer.MAX_VALUE, 7), 8)).isEqualTo("[7, 7, 7…");
        assertThat(Values.text(circular, 100)).isEqualTo("[[[[[[[[<java.util.ArrayList>]]]]]]]]");
    }

    @Test
    void neverCutsThroughACharacter() {
        assertThat(Values.text("ab\uD83D\uDE00", 3)).isEqualTo("ab…");
    }
}
