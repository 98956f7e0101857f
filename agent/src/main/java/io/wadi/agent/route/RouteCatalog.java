package io.wadi.agent.route;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The application's present routes and their states. Safe for any thread. */
public final class RouteCatalog {
    public static final String STARTED = "Started";
    public static final String STOPPED = "Stopped";
    public static final String SUSPENDED = "Suspended";

    private final Map<String, Node> roots = new TreeMap<>();
    private final Map<String, String> states = new TreeMap<>();
    private Runnable listener = () -> {};

    /** The listener runs on Camel's threads and must not block. */
    public synchronized void onChange(Runnable newListener) {
        listener = newListener;
    }

    public synchronized void add(String routeId, Node root) {
        roots.put(routeId, root);
        states.put(routeId, STOPPED);
        listener.run();
    }

    public synchronized void setState(String routeId, String state) {
        states.replace(routeId, state);
        listener.run();
    }

    public synchronized void remove(String routeId) {
        roots.remove(routeId);
        states.remove(routeId);
        listener.run();
    }

    /** In order of route id. */
    public synchronized List<Node> roots() {
        return List.copyOf(roots.values());
    }

    public synchronized Map<String, String> states() {
        return new TreeMap<>(states);
    }
}
