package io.wadi.agent.route;

import io.wadi.agent.base.Json;
import java.util.Set;

/** Writes a route's nodes and edges. An edge joins two siblings, or a container and one of its children. */
public final class Diagram {
    private static final Set<String> BRANCHING = Set.of("choice", "multicast", "loadBalance");
    private static final Set<String> ERROR_PATHS = Set.of("onException", "doCatch", "onFallback");
    private static final Set<String> SIDE_PATHS = Set.of("doFinally", "onCompletion");

    private Diagram() {}

    /** Writes the members {@code routeId}, {@code nodes} and {@code edges}. */
    public static void writeMembers(Json json, Node root) {
        json.member("routeId", root.routeId()).name("nodes").beginArray();
        beginNode(json, root).endObject();
        root.children().forEach(child -> writeNode(json, child));
        json.endArray().name("edges").beginArray();
        writeEdges(json, root);
        json.endArray();
    }

    private static Json beginNode(Json json, Node node) {
        return json.beginObject()
                .member("id", node.id())
                .member("type", node.type())
                .member("label", node.label())
                .member("endpointUri", node.endpointUri());
    }

    private static void writeNode(Json json, Node node) {
        beginNode(json, node);
        if (!node.children().isEmpty()) {
            json.name("children").beginArray();
            node.children().forEach(child -> writeNode(json, child));
            json.endArray();
        }
        json.endObject();
    }

    private static void writeEdges(Json json, Node container) {
        Node previous = container;
        for (Node child : container.children()) {
            if (ERROR_PATHS.contains(child.type())) {
                writeEdge(json, container, child, "ERROR");
            } else if (BRANCHING.contains(container.type()) || SIDE_PATHS.contains(child.type())) {
                writeEdge(json, container, child, "BRANCH");
            } else {
                writeEdge(json, previous, child, "FLOW");
                previous = child;
            }
            writeEdges(json, child);
        }
    }

    private static void writeEdge(Json json, Node source, Node target, String edgeType) {
        json.beginObject()
                .member("source", source.id())
                .member("target", target.id())
                .member("label", target.isImplied() && !"FLOW".equals(edgeType) ? target.label() : null)
                .member("edgeType", edgeType)
                .endObject();
    }
}
