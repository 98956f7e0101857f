package io.wadi.agent.report;

import io.wadi.agent.base.Json;
import io.wadi.agent.base.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Wadi server's HTTP API. An outage is logged when it begins and when it ends, and not for each attempt. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final int CONNECT_TIMEOUT_MS = 3000;
    private static final int READ_TIMEOUT_MS = 30_000;
    private static final int REPLY_LIMIT = 1 << 20;

    private final Settings settings;
    private final AtomicBoolean failing = new AtomicBoolean();

    public Server(Settings settings) {
        this.settings = settings;
    }

    /** The encoded members that say who is reporting. */
    byte[] identity() {
        return new Json()
                .member("applicationId", settings.application())
                .member("environmentId", settings.environment())
                .member("instanceId", settings.instance())
                .toBytes();
    }

    Reply postObject(String path, Json object) {
        return post(path, object.toBytes(), false);
    }

    Reply postLines(String path, byte[] lines) {
        return post(path, lines, true);
    }

    private Reply post(String path, byte[] body, boolean lines) {
        Reply reply;
        try {
            reply = exchange(path, lines ? gzip(body) : body, lines);
        } catch (IOException | IllegalArgumentException unreachable) {
            // An IllegalArgumentException quotes the header that it dislikes, which would be the token.
            reply = Reply.none(unreachable instanceof IOException ? unreachable.toString() : "invalid request header");
        }
        if (reply.isWorthRetrying() && failing.compareAndSet(false, true)) {
            LOG.warn("Cannot report to Wadi at {}: {}. Retrying", settings.url(), reply.describe());
        } else if (reply.isSuccess() && failing.compareAndSet(true, false)) {
            LOG.info("Reporting to Wadi at {} again", settings.url());
        }
        return reply;
    }

    private Reply exchange(String path, byte[] body, boolean lines) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(settings.url() + "/api/v1" + path).toURL().openConnection();
        connection.setConnectTimeout(CONNECT_TIMEOUT_MS);
        connection.setReadTimeout(READ_TIMEOUT_MS);
        connection.setInstanceFollowRedirects(false); // The token goes to the configured server only.
        connection.setDoOutput(true);
        connection.setRequestProperty("X-Cameleer-Protocol-Version", "1");
        connection.setRequestProperty("Accept", "application/json");
        connection.setRequestProperty("Content-Type", lines ? "application/x-ndjson" : "application/json");
        if (lines) {
            connection.setRequestProperty("Content-Encoding", "gzip");
        }
        settings.token().ifPresent(token -> connection.setRequestProperty("Authorization", "Bearer " + token));
        try (OutputStream request = connection.getOutputStream()) {
            request.write(body);
        }
        int status = connection.getResponseCode();
        try (InputStream response = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            String text = response == null ? "" : new String(response.readNBytes(REPLY_LIMIT), StandardCharsets.UTF_8);
            return new Reply(status, text, Reply.parseRetryAfter(connection.getHeaderField("Retry-After")));
        }
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream(bytes.length / 16);
        try (OutputStream stream = new FastGzip(compressed)) {
            stream.write(bytes);
        }
        return compressed.toByteArray();
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream target) throws IOException {
            super(target, 8192);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
