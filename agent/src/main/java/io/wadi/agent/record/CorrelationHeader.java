package io.wadi.agent.record;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.EventNotifierSupport;

/**
 * Carries the correlation id between applications. The header is on a message only while it is being sent to a remote
 * endpoint, so a route neither sees it nor loses it to a removeHeaders.
 */
public final class CorrelationHeader extends EventNotifierSupport {
    private static final Pattern USABLE_ID = Pattern.compile("\\p{Graph}{1,128}");
    private static final Pattern TRACE_PARENT = Pattern.compile("[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-.*");

    private final String name;

    public CorrelationHeader(String name) {
        this.name = name;
        setIgnoreCamelContextEvents(true);
        setIgnoreRouteEvents(true);
        setIgnoreServiceEvents(true);
        setIgnoreStepEvents(true);
        setIgnoreExchangeCreatedEvent(true);
        setIgnoreExchangeCompletedEvent(true);
        setIgnoreExchangeFailedEvents(true);
        setIgnoreExchangeRedeliveryEvents(true);
    }

    /** The id in the header, else the W3C trace id (which is the correlation id of OTLP data), else a new one. */
    static String idOf(Message message, String headerName) {
        String received = text(message.getHeader(headerName));
        if (received != null && USABLE_ID.matcher(received).matches()) {
            return received;
        }
        String traceParent = text(message.getHeader("traceparent"));
        if (traceParent != null) {
            Matcher trace = TRACE_PARENT.matcher(traceParent);
            if (trace.matches()) {
                return trace.group(1);
            }
        }
        byte[] random = new byte[16];
        ThreadLocalRandom.current().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    /** Kafka delivers headers as bytes. */
    private static String text(Object header) {
        if (header instanceof byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        return header instanceof CharSequence characters ? characters.toString() : null;
    }

    @Override
    public void notify(CamelEvent event) {
        if (event instanceof CamelEvent.ExchangeSendingEvent sending
                && sending.getEndpoint().isRemote()) {
            lend(sending.getExchange());
        } else if (event instanceof CamelEvent.ExchangeSentEvent sent
                && sent.getEndpoint().isRemote()) {
            takeBack(sent.getExchange());
        }
    }

    private void lend(Exchange exchange) {
        Cursor cursor = Cursor.of(exchange);
        if (cursor != null && exchange.getIn().getHeader(name) == null) {
            exchange.getIn().setHeader(name, cursor.step.execution.correlationId);
            cursor.headerLent = true;
        }
    }

    private void takeBack(Exchange exchange) {
        Cursor cursor = Cursor.of(exchange);
        if (cursor != null && cursor.headerLent) {
            cursor.headerLent = false;
            exchange.getIn().removeHeader(name);
            exchange.getMessage().removeHeader(name);
        }
    }
}
