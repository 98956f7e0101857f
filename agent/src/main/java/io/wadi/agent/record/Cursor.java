package io.wadi.agent.record;

import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;

/**
 * Where an exchange is: the step it last entered or left. Camel gives each copy of an exchange its own cursor, which is
 * how split parts, parallel branches and queued messages find their parent. Routes cannot see or remove it, and it is
 * never serialized.
 */
final class Cursor implements SafeCopyProperty {
    private static final String KEY = "WadiCursor";

    Step step;

    /** Whether the correlation header was added for the send that is under way. */
    boolean headerLent;

    private Cursor(Step step) {
        this.step = step;
    }

    /** Null when the exchange has not entered a route. */
    static Cursor of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, Cursor.class);
    }

    static void move(Exchange exchange, Step step) {
        Cursor cursor = of(exchange);
        if (cursor == null) {
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, new Cursor(step));
        } else {
            cursor.step = step;
        }
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return new Cursor(step);
    }
}
