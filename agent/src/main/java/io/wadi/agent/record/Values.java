package io.wadi.agent.record;

import io.wadi.agent.base.Secrets;
import io.wadi.agent.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import org.apache.camel.StreamCache;

/**
 * Turns bodies and header values into text without side effects. It uses no type converter and no application class's
 * toString(), because either may read a stream, a file or a database.
 */
final class Values {
    private static final int UTF8_BYTES_PER_CHARACTER = 3;
    private static final int DEPTH_LIMIT = 8;

    /** Text that is masked is first cut this far past its limit, so that a credential at the edge is seen whole. */
    private static final int MASKING_MARGIN = 1024;

    private Values() {}

    static String text(Object value, int limit) {
        if (value instanceof CharSequence characters) {
            return Text.clip(characters, limit);
        }
        StringBuilder text = new StringBuilder();
        append(text, value, limit, 0);
        return Text.clip(text, limit);
    }

    static String maskedText(Object value, int limit) {
        return Text.clip(Secrets.mask(text(value, limit + MASKING_MARGIN)), limit);
    }

    /** The first bytes of a stream that Camel has cached in memory, or null. Leaves the read position as it was. */
    static byte[] peek(Object value, int limit) {
        if (!(value instanceof StreamCache cache && value instanceof InputStream stream && cache.inMemory())) {
            return null;
        }
        try {
            long position = cache.position();
            int unread = stream.available();
            cache.reset();
            // Some caches count their position backwards or not at all, and others do not know what is available.
            long consumed = Math.max(Math.abs(position - cache.position()), stream.available() - unread);
            long length = cache.length();
            try {
                return stream.readNBytes(length > 0 ? (int) Math.min(limit, length) : limit);
            } finally {
                cache.reset();
                stream.skipNBytes(consumed);
            }
        } catch (IOException | RuntimeException released) {
            return null;
        }
    }

    private static void append(StringBuilder text, Object value, int limit, int depth) {
        int byteLimit = (int) Math.min(Integer.MAX_VALUE, UTF8_BYTES_PER_CHARACTER * (limit + 1L));
        byte[] bytes = value instanceof byte[] array ? array : peek(value, byteLimit);
        if (bytes != null) {
            text.append(new String(bytes, 0, Math.min(bytes.length, byteLimit), StandardCharsets.UTF_8));
        } else if (value instanceof CharSequence characters) {
            text.append(Text.clip(characters, limit));
        } else if (isScalar(value)) {
            text.append(value);
        } else if (value instanceof Map<?, ?> map && isPlain(value, depth)) {
            appendAll(text.append('{'), map.entrySet(), limit, depth).append('}');
        } else if (value instanceof Collection<?> items && isPlain(value, depth)) {
            appendAll(text.append('['), items, limit, depth).append(']');
        } else if (value instanceof Map.Entry<?, ?> entry && isPlain(value, depth)) {
            boolean secret = entry.getKey() instanceof String name && Secrets.isSecretName(name);
            append(text, entry.getKey(), limit, depth + 1);
            append(text.append('='), secret ? Secrets.MASK : entry.getValue(), limit, depth + 1);
        } else {
            text.append('<').append(value.getClass().getName()).append('>');
        }
    }

    private static StringBuilder appendAll(StringBuilder text, Collection<?> items, int limit, int depth) {
        String separator = "";
        for (Object item : items) {
            if (text.length() > limit) {
                break;
            }
            append(text.append(separator), item, limit, depth + 1);
            separator = ", ";
        }
        return text;
    }

    private static boolean isScalar(Object value) {
        return value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof Enum
                || value instanceof UUID
                || value instanceof URI
                || value instanceof Date
                || value instanceof TemporalAccessor;
    }

    /** Collections from outside the JDK may load their items lazily. */
    private static boolean isPlain(Object collection, int depth) {
        return depth < DEPTH_LIMIT && collection.getClass().getName().startsWith("java.util.");
    }
}
