package overhead;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;

/** Accepts the agent's requests and OTLP traces on loopback, and counts executions and spans. */
final class Sink implements AutoCloseable {
    /** The protobuf fields that lead from an OTLP request to a span: resource_spans, scope_spans, spans. */
    private static final int[] SPAN_PATH = {1, 2, 2};

    private static final int LENGTH_DELIMITED = 2;

    private final AtomicLong records = new AtomicLong();
    private final HttpServer http;

    Sink() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/", this::handle);
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    long records() {
        return records.get();
    }

    private void handle(HttpExchange exchange) throws IOException {
        boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        try (exchange;
                InputStream request =
                        gzip ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody()) {
            byte[] body = request.readAllBytes();
            String path = exchange.getRequestURI().getPath();
            if ("/v1/traces".equals(path)) {
                records.addAndGet(countSpans(ByteBuffer.wrap(body), 0));
            } else if ("/api/v1/data/executions".equals(path)) {
                records.addAndGet(
                        new String(body, StandardCharsets.ISO_8859_1).lines().count());
            }
            exchange.sendResponseHeaders(200, -1);
        }
    }

    private static long countSpans(ByteBuffer message, int depth) throws IOException {
        if (depth == SPAN_PATH.length) {
            return 1;
        }
        long spans = 0;
        while (message.hasRemaining()) {
            int tag = readVarint(message);
            if ((tag & 7) != LENGTH_DELIMITED) {
                throw new IOException("OTLP has only strings and messages above a span");
            }
            int length = readVarint(message);
            if (tag >> 3 == SPAN_PATH[depth]) {
                spans += countSpans(message.slice(message.position(), length), depth + 1);
            }
            message.position(message.position() + length);
        }
        return spans;
    }

    private static int readVarint(ByteBuffer message) {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = message.get();
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
