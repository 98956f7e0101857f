package io.wadi.agent.record;

import io.wadi.agent.base.Secrets;
import io.wadi.agent.base.Text;
import java.io.PrintWriter;
import java.io.StringWriter;

/** An exception as masked text of limited size. It keeps no reference to the exception, which may hold an exchange. */
record Failure(String type, String message, String stackTrace) {
    static final Failure ROLLBACK = new Failure("Rollback", "The exchange was marked for rollback", null);

    private static final int MESSAGE_LIMIT = 2048;
    private static final int STACK_TRACE_LIMIT = 16_384;

    static Failure of(Throwable exception) {
        try {
            String message = exception.getMessage();
            StringWriter stackTrace = new StringWriter();
            exception.printStackTrace(new PrintWriter(stackTrace));
            return new Failure(
                    exception.getClass().getName(),
                    message == null ? null : Text.clip(Secrets.mask(message), MESSAGE_LIMIT),
                    Text.clip(Secrets.mask(stackTrace.toString()), STACK_TRACE_LIMIT));
        } catch (RuntimeException unprintable) {
            return typeOf(exception);
        }
    }

    static Failure typeOf(Throwable exception) {
        return new Failure(exception.getClass().getName(), null, null);
    }

    Failure withoutStackTrace() {
        return stackTrace == null ? this : new Failure(type, message, null);
    }

    int heapBytes() {
        return Text.heapBytes(message) + Text.heapBytes(stackTrace);
    }
}
