package io.wadi.agent.base;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** Writes JSON as UTF-8 into a growing buffer, and places the commas. */
public final class Json {
    private static final String HEX = "0123456789abcdef";
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;
    private static final int LONGEST_ESCAPE = 6;
    private static final int LONGEST_NUMBER = 20;

    private byte[] bytes = new byte[256];
    private int size;
    private boolean commaDue;

    /** A member's name, encoded once for {@link #name(Name)}. */
    public static final class Name {
        private final byte[] encoded;

        public Name(String name) {
            encoded = new Json().name(name).toBytes();
        }
    }

    public Json beginObject() {
        return open('{');
    }

    public Json endObject() {
        return close('}');
    }

    public Json beginArray() {
        return open('[');
    }

    public Json endArray() {
        return close(']');
    }

    /** Ends one record of a JSON lines document. */
    public Json endLine() {
        close('\n');
        commaDue = false;
        return this;
    }

    public Json name(String name) {
        value(name).close(':');
        commaDue = false;
        return this;
    }

    public Json name(Name name) {
        encoded(name.encoded);
        commaDue = false;
        return this;
    }

    /** Writes nothing for null. */
    public Json member(String name, String value) {
        return value == null ? this : name(name).value(value);
    }

    /** Writes nothing for an empty map. */
    public Json member(String name, Map<String, String> values) {
        if (values.isEmpty()) {
            return this;
        }
        name(name).beginObject();
        values.forEach(this::member);
        return endObject();
    }

    /** Copies members or a value that {@link #toBytes} produced earlier. */
    public Json encoded(byte[] fragment) {
        separate(fragment.length);
        System.arraycopy(fragment, 0, bytes, size, fragment.length);
        size += fragment.length;
        return this;
    }

    public Json value(long number) {
        if (number < 0) {
            return encoded(Long.toString(number).getBytes(StandardCharsets.US_ASCII));
        }
        separate(LONGEST_NUMBER);
        int digits = 1;
        for (long power = 10; digits < 19 && number >= power; power *= 10) {
            digits++;
        }
        long rest = number;
        for (int index = size + digits - 1; index >= size; index--) {
            bytes[index] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += digits;
        return this;
    }

    /** The number must be finite. */
    public Json value(double number) {
        return encoded(Double.toString(number).getBytes(StandardCharsets.US_ASCII));
    }

    public Json value(String text) {
        separate(2 + LONGEST_ESCAPE * text.length());
        put('"');
        int index = 0;
        while (index < text.length()) {
            char unit = text.charAt(index);
            if (unit >= ' ' && unit < 0x80 && unit != '"' && unit != '\\') {
                put(unit);
                index++;
            } else {
                int codePoint = text.codePointAt(index);
                putSpecial(codePoint);
                index += Character.charCount(codePoint);
            }
        }
        put('"');
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** Empties the buffer and keeps its memory. */
    public void clear() {
        size = 0;
        commaDue = false;
    }

    private void putSpecial(int character) {
        if (character == '"' || character == '\\') {
            put('\\');
            put(character);
        } else if (character < ' ') {
            "\\u00".chars().forEach(this::put);
            put(HEX.charAt(character >> 4));
            put(HEX.charAt(character & 0xF));
        } else if (character < 0x800) {
            put(0xC0 | character >> 6);
            putContinuation(character);
        } else if (character < 0x10000) {
            int valid = Character.isSurrogate((char) character) ? REPLACEMENT_CHARACTER : character;
            put(0xE0 | valid >> 12);
            putContinuation(valid >> 6);
            putContinuation(valid);
        } else {
            put(0xF0 | character >> 18);
            putContinuation(character >> 12);
            putContinuation(character >> 6);
            putContinuation(character);
        }
    }

    private void putContinuation(int bits) {
        put(0x80 | bits & 0x3F);
    }

    private Json open(char bracket) {
        separate(1);
        put(bracket);
        commaDue = false;
        return this;
    }

    private Json close(char bracket) {
        reserve(1);
        put(bracket);
        commaDue = true;
        return this;
    }

    /** Prepares for an item of at most {@code length} bytes. */
    private void separate(int length) {
        reserve(length + 1);
        if (commaDue) {
            put(',');
        }
        commaDue = true;
    }

    private void reserve(int length) {
        if (bytes.length - size < length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length));
        }
    }

    private void put(int octet) {
        bytes[size++] = (byte) octet;
    }
}
