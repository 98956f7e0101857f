package io.wadi.agent.route;

import io.wadi.agent.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.camel.NamedNode;
import org.apache.camel.model.RouteDefinition;

/**
 * One element of a route's definition. Steps and diagrams are both made from these, so their ids always agree. The root
 * is the route's {@code from}, and its children are the route's top-level steps.
 */
public final class Node {
    private static final Set<String> BLOCKS =
            Set.of("when", "otherwise", "doTry", "doCatch", "doFinally", "onFallback");
    private static final Set<String> COLLECTORS = Set.of("aggregate", "resequence");

    private final String routeId;
    private final String id;
    private final String type;
    private final String label;
    private final String endpointUri;
    private final Node parent;
    private final List<Node> children = new ArrayList<>();
    private final boolean first;
    private final boolean handler;
    private final boolean collector;
    private final Node entry;
    private final byte[] stepMembers;

    private Node(String routeId, NamedNode definition, Node parent) {
        this.routeId = routeId;
        this.parent = parent;
        type = definition.getShortName();
        id = idOf(definition, parent);
        endpointUri = Definitions.endpointUri(definition);
        label = Definitions.label(definition);
        first = parent != null && parent.children.isEmpty();
        handler = "onException".equals(type);
        collector = COLLECTORS.contains(type);
        entry = first && (parent.handler || "doTry".equals(parent.type)) ? parent.entry : this;
        stepMembers = new Json()
                .member("processorId", id)
                .member("processorType", type)
                .toBytes();
    }

    /** Reads a route, and tells {@code visitor} which node stands for each definition. */
    public static Node ofRoute(RouteDefinition route, BiConsumer<NamedNode, Node> visitor) {
        Node root = new Node(route.getRouteId(), route.getInput(), null);
        root.addChildren(route, visitor);
        return root;
    }

    private void addChildren(NamedNode definition, BiConsumer<NamedNode, Node> visitor) {
        for (NamedNode childDefinition : Definitions.children(definition)) {
            Node child = new Node(routeId, childDefinition, this);
            children.add(child);
            child.addChildren(childDefinition, visitor);
            visitor.accept(childDefinition, child);
        }
    }

    /** Never asks Camel for a missing id: that would shift the ids that Camel gives out later. */
    private static String idOf(NamedNode definition, Node parent) {
        if (definition.getId() != null) {
            String prefix = definition.getNodePrefixId();
            return prefix == null ? definition.getId() : prefix + definition.getId();
        }
        String type = definition.getShortName();
        return parent == null ? type : parent.id + "-" + type + (parent.children.size() + 1);
    }

    public String routeId() {
        return routeId;
    }

    public String id() {
        return id;
    }

    /** Camel's short name, such as {@code to} or {@code split}. */
    public String type() {
        return type;
    }

    String label() {
        return label;
    }

    String endpointUri() {
        return endpointUri;
    }

    List<Node> children() {
        return children;
    }

    public Node parent() {
        return parent;
    }

    public Node root() {
        return parent == null ? this : parent.root();
    }

    public boolean isFirstChild() {
        return first;
    }

    /** Whether it is an {@code onException}, whose steps can interrupt the route at any point. */
    public boolean isHandler() {
        return handler;
    }

    /** Whether its steps run later, for messages that it has held back, as those of {@code aggregate} do. */
    public boolean isCollector() {
        return collector;
    }

    /** Whether it only groups steps. Camel does not tell when such a node runs, so its steps imply it. */
    public boolean isImplied() {
        return handler || BLOCKS.contains(type);
    }

    /** The outermost node that starts anew when this one does: itself, or a doTry or handler that it leads. */
    public Node entry() {
        return entry;
    }

    public boolean encloses(Node other) {
        for (Node ancestor = other.parent; ancestor != null; ancestor = ancestor.parent) {
            if (ancestor == this) {
                return true;
            }
        }
        return false;
    }

    public boolean isWithin(String ancestorType) {
        return type.equals(ancestorType) || parent != null && parent.isWithin(ancestorType);
    }

    /** Writes the members that all steps of this node share. */
    public void writeStepMembers(Json json) {
        json.encoded(stepMembers);
    }
}
