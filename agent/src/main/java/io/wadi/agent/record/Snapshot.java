package io.wadi.agent.record;

import io.wadi.agent.base.Secrets;
import io.wadi.agent.base.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** A message's body and headers as text, at one moment. The body may be null. */
record Snapshot(String body, Map<String, String> headers) {
    private static final int HEADER_COUNT_LIMIT = 100;
    private static final int HEADER_LENGTH_LIMIT = 512;

    static Snapshot of(Exchange exchange, int limit) {
        Message message = exchange.getMessage();
        int headerLimit = Math.min(limit, HEADER_LENGTH_LIMIT);
        Map<String, String> headers = new LinkedHashMap<>();
        for (Map.Entry<String, Object> header : message.getHeaders().entrySet()) {
            if (headers.size() == HEADER_COUNT_LIMIT) {
                break;
            }
            if (header.getValue() != null) {
                String value = Secrets.isSecretName(header.getKey())
                        ? Secrets.MASK
                        : Values.maskedText(header.getValue(), headerLimit);
                headers.put(Text.clip(header.getKey(), HEADER_LENGTH_LIMIT), value);
            }
        }
        Object body = message.getBody();
        return new Snapshot(body == null ? null : Values.text(body, limit), headers);
    }

    int heapBytes() {
        int bytes = Text.heapBytes(body);
        for (Map.Entry<String, String> header : headers.entrySet()) {
            bytes += Text.heapBytes(header.getKey()) + Text.heapBytes(header.getValue());
        }
        return bytes;
    }
}
