package io.wadi.agent.base;

/** Size limits for text. */
public final class Text {
    private Text() {}

    /** Returns at most {@code limit} characters, followed by an ellipsis when there were more. */
    public static String clip(CharSequence text, int limit) {
        if (text.length() <= limit) {
            return text.toString();
        }
        int end = Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit;
        return text.subSequence(0, end) + "…";
    }

    /** An upper bound on the heap that a text, or null, holds. */
    public static int heapBytes(String text) {
        return text == null ? 0 : 48 + 2 * text.length();
    }
}
