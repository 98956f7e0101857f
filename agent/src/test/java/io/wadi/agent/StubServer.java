package io.wadi.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;

/** Stands in for Wadi on loopback, and keeps every request. */
final class StubServer implements AutoCloseable {
    static final String EXECUTIONS = "/data/executions";
    private static final ObjectMapper JSON = new ObjectMapper();

    record Request(String path, Headers headers, String text, List<JsonNode> records, long nanos) {}

    record Answer(int status, String body, String retryAfter) {
        static Answer accepting(Request request) {
            return new Answer(202, "{\"accepted\": " + request.records().size() + ", \"rejected\": []}", null);
        }

        static Answer refusing(int status) {
            return new Answer(status, "{\"error\": \"refused\"}", null);
        }
    }

    interface Behaviour {
        Answer answer(Request request) throws InterruptedException;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Request> received = new CopyOnWriteArrayList<>();
    private final List<Request> accepted = new CopyOnWriteArrayList<>();
    private final HttpServer http;
    private volatile Behaviour behaviour = Answer::accepting;

    StubServer(int port) throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        http.setExecutor(threads);
        http.createContext("/api/v1", this::handle);
        http.start();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    /** Sets the answers to paths that end in {@code suffix}. Other requests are accepted. */
    void answer(String suffix, Behaviour special) {
        behaviour = request -> request.path().endsWith(suffix) ? special.answer(request) : Answer.accepting(request);
    }

    /** The requests to paths that end in {@code suffix}, whatever their answer. */
    List<Request> requests(String suffix) {
        return received.stream().filter(each -> each.path().endsWith(suffix)).toList();
    }

    /** The records of the accepted requests to paths that end in {@code suffix}. */
    List<JsonNode> records(String suffix) {
        return accepted.stream()
                .filter(each -> each.path().endsWith(suffix))
                .flatMap(each -> each.records().stream())
                .toList();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = read(exchange);
            received.add(request);
            boolean versioned = "1".equals(request.headers().getFirst("X-Cameleer-Protocol-Version"));
            Answer answer = versioned ? behaviour.answer(request) : Answer.refusing(400);
            if (answer.status() / 100 == 2) {
                accepted.add(request);
            }
            if (answer.retryAfter() != null) {
                exchange.getResponseHeaders().add("Retry-After", answer.retryAfter());
            }
            byte[] body = answer.body().getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private static Request read(HttpExchange exchange) throws IOException {
        boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        try (InputStream body = gzip ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody()) {
            String text = new String(body.readAllBytes(), StandardCharsets.UTF_8);
            List<JsonNode> records = new ArrayList<>();
            for (String line : text.split("\n")) {
                records.add(JSON.readTree(line));
            }
            String path = exchange.getRequestURI().getPath();
            return new Request(path, exchange.getRequestHeaders(), text, records, System.nanoTime());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        http.stop(0);
    }
}
