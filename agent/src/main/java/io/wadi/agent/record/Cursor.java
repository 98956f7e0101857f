package io.wadi.agent.record;

import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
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

    /** Whether the exchange has come out of its outermost route. */
    private boolean spent;

    private Cursor(Step step) {
        this.step = step;
    }

    /** Null when the exchange has not entered a route. */
    static Cursor of(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(KEY, Cursor.class);
    }

    /** The step that is sending the exchange into a route, or null if the exchange is new or is being used again. */
    static Step callerOf(Exchange exchange) {
        Cursor cursor = of(exchange);
        if (cursor == null || cursor.spent && exchange.getProperty(ExchangePropertyKey.ON_COMPLETION) == null) {
            return null;
        }
        return cursor.step;
    }

    /** Takes an exchange that leaves a route back to its caller, which may be null. */
    static void returnTo(Exchange exchange, Step caller) {
        Cursor cursor = of(exchange);
        if (caller != null) {
            move(exchange, caller);
        } else if (cursor != null) {
            cursor.spent = true;
        }
    }

    static void move(Exchange exchange, Step step) {
        Cursor cursor = of(exchange);
        if (cursor == null) {
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, new Cursor(step));
        } else {
            cursor.step = step;
            cursor.spent = false;
        }
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return new Cursor(step);
    }
}
