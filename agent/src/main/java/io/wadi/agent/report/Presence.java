package io.wadi.agent.report;

import io.wadi.agent.base.Json;
import io.wadi.agent.base.Settings;
import io.wadi.agent.record.Backlog;
import io.wadi.agent.route.Diagram;
import io.wadi.agent.route.Node;
import io.wadi.agent.route.RouteCatalog;
import java.lang.management.ManagementFactory;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the server about the application: registration, diagrams, heartbeats with route states, and JVM metrics. */
public final class Presence extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Presence.class);
    private static final long DEFAULT_HEARTBEAT_MS = 30_000;
    private static final long SHORTEST_HEARTBEAT_MS = 100;
    private static final long LONGEST_HEARTBEAT_MS = 3_600_000;

    private final Settings settings;
    private final Server server;
    private final RouteCatalog routes;
    private final Backlog backlog;
    private final byte[] identity;
    private final String agentPath;
    private final Backoff backoff = new Backoff();
    private final Set<Node> sentDiagrams = new HashSet<>();

    /** Null until the server has accepted a registration. */
    private List<Node> registeredRoutes;

    private Map<String, String> sentStates = Map.of();
    private long heartbeatMs = DEFAULT_HEARTBEAT_MS;
    private long heartbeatDue = System.nanoTime();
    private long metricsDue = System.nanoTime();
    private long retryDue = System.nanoTime();
    private long loggedDrops;

    public Presence(Settings settings, Server server, RouteCatalog routes, Backlog backlog) {
        super("wadi-presence");
        this.settings = settings;
        this.server = server;
        this.routes = routes;
        this.backlog = backlog;
        identity = server.identity();
        agentPath = "/agents/"
                + URLEncoder.encode(settings.instance(), StandardCharsets.UTF_8).replace("+", "%20");
    }

    @Override
    Duration work() {
        if (isDue(retryDue)) {
            logDrops();
            if (report()) {
                backoff.reset();
                return Duration.ofNanos(Math.min(until(heartbeatDue), until(metricsDue)));
            }
        }
        return Duration.ofNanos(until(retryDue));
    }

    @Override
    void finish() {
        metricsDue = System.nanoTime();
        if (report()) {
            server.postObject(
                    agentPath + "/deregister", new Json().beginObject().endObject());
        }
    }

    @Override
    void stopped() {
        routes.onChange(() -> {});
    }

    /** Sends whatever is due or has changed. Returns false at the first request that must be tried again. */
    private boolean report() {
        List<Node> roots = routes.roots();
        return register(roots) && sendDiagrams(roots) && heartbeat() && sendMetrics();
    }

    private boolean register(List<Node> roots) {
        if (roots.equals(registeredRoutes)) {
            return true;
        }
        Json json = new Json().beginObject().encoded(identity);
        json.member("version", Presence.class.getPackage().getImplementationVersion());
        json.name("startedAt").value(ManagementFactory.getRuntimeMXBean().getStartTime());
        json.name("routeIds").beginArray();
        roots.forEach(root -> json.value(root.routeId()));
        Reply reply = server.postObject("/agents/register", json.endArray().endObject());
        if (!settle(reply, "registration")) {
            return false;
        }
        registeredRoutes = roots;
        long asked = reply.number("heartbeatIntervalMs").orElse(DEFAULT_HEARTBEAT_MS);
        heartbeatMs = Math.min(Math.max(asked, SHORTEST_HEARTBEAT_MS), LONGEST_HEARTBEAT_MS);
        heartbeatDue = System.nanoTime();
        return true;
    }

    private boolean sendDiagrams(List<Node> roots) {
        sentDiagrams.retainAll(new HashSet<>(roots));
        for (Node root : roots) {
            if (!sentDiagrams.contains(root)) {
                Json json = new Json().beginObject().encoded(identity);
                Diagram.writeMembers(json, root);
                Reply reply = server.postLines(
                        "/data/diagrams", json.endObject().endLine().toBytes());
                if (!settle(reply, "diagram of route " + root.routeId())) {
                    return false;
                }
                sentDiagrams.add(root);
            }
        }
        return true;
    }

    private boolean heartbeat() {
        Map<String, String> states = routes.states();
        if (states.equals(sentStates) && !isDue(heartbeatDue)) {
            return true;
        }
        Json json = new Json().beginObject().encoded(identity).member("routeStates", states);
        if (!settle(server.postObject(agentPath + "/heartbeat", json.endObject()), "heartbeat")) {
            return false;
        }
        sentStates = states;
        heartbeatDue = System.nanoTime() + Duration.ofMillis(heartbeatMs).toNanos();
        return true;
    }

    private boolean sendMetrics() {
        if (!isDue(metricsDue)) {
            return true;
        }
        metricsDue = System.nanoTime() + settings.metricsInterval().toNanos();
        return settle(server.postLines("/data/metrics", JvmMetrics.sample(identity, backlog.dropped())), "metrics");
    }

    /** Returns whether the request is done with, and otherwise plans the retry. */
    private boolean settle(Reply reply, String what) {
        if (reply.isWorthRetrying()) {
            retryDue = System.nanoTime() + backoff.next(reply).toNanos();
            if (reply.retryAfter().isZero()) {
                // The server that comes back may be a new one, which knows nothing of this application.
                registeredRoutes = null;
                sentDiagrams.clear();
            }
            return false;
        }
        if (!reply.isSuccess()) {
            LOG.warn("Wadi rejected the {}: {}", what, reply.describe());
        }
        return true;
    }

    private void logDrops() {
        long dropped = backlog.dropped();
        if (dropped > loggedDrops) {
            loggedDrops = dropped;
            LOG.warn(
                    "{} executions have been dropped so far: wadi.queue-bytes was full, or Wadi rejected them",
                    dropped);
        }
    }

    private static boolean isDue(long nanos) {
        return until(nanos) == 0;
    }

    private static long until(long nanos) {
        return Math.max(0, nanos - System.nanoTime());
    }
}
