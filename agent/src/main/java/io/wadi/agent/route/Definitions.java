package io.wadi.agent.route;

import io.wadi.agent.base.Secrets;
import io.wadi.agent.base.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.NamedNode;
import org.apache.camel.model.CatchDefinition;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.EndpointRequiredDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.OnFallbackDefinition;
import org.apache.camel.model.OtherwiseDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.WhenDefinition;
import org.apache.camel.model.language.ExpressionDefinition;

/** Reads Camel's route model. Property placeholders stay unresolved, so every instance gives the same answers. */
final class Definitions {
    private static final int LABEL_LIMIT = 200;
    private static final Set<String> ENRICHERS = Set.of("enrich", "pollEnrich");

    /** Other expressions, such as that of a setHeader, can be data that must not leave the process. */
    private static final Set<String> LABELLED_BY_EXPRESSION = Set.of("filter", "split", "loop", "validate");

    private static final Set<String> LABELLED_BY_CAMEL =
            Set.of("setHeader", "removeHeader", "removeHeaders", "setProperty", "setVariable", "convertBodyTo", "bean");

    /** What a default toString() prints differs from run to run. */
    private static final Pattern OBJECT_IDENTITY = Pattern.compile("@(0x)?\\p{XDigit}+\\b|\\$\\$");

    private Definitions() {}

    static List<NamedNode> children(NamedNode definition) {
        List<NamedNode> children = new ArrayList<>();
        if (definition instanceof ChoiceDefinition choice) {
            children.addAll(choice.getWhenClauses());
            if (choice.getOtherwise() != null) {
                children.add(choice.getOtherwise());
            }
        } else if (definition instanceof WhenDefinition when) {
            children.addAll(when.getOutputs());
        } else if (definition instanceof OtherwiseDefinition otherwise) {
            children.addAll(otherwise.getOutputs());
        } else if (definition instanceof OnFallbackDefinition fallback) {
            children.addAll(fallback.getOutputs());
        } else if (definition instanceof ProcessorDefinition<?> processor) {
            children.addAll(processor.getOutputs());
        }
        if (definition instanceof CircuitBreakerDefinition breaker && breaker.getOnFallback() != null) {
            children.add(breaker.getOnFallback());
        }
        return children;
    }

    /** The masked URI that the node reads from or sends to, or null. */
    static String endpointUri(NamedNode definition) {
        String uri = null;
        if (definition instanceof ToDynamicDefinition dynamic) {
            uri = dynamic.getEndpointProducerBuilder() == null
                    ? dynamic.getUri()
                    : dynamic.getEndpointProducerBuilder().getRawUri();
        } else if (definition instanceof EndpointRequiredDefinition fixed) {
            uri = fixed.getEndpointUri();
        } else if (definition instanceof ExpressionNode enricher && ENRICHERS.contains(definition.getShortName())) {
            uri = enricher.getExpression().getExpression();
        }
        return uri == null ? null : Secrets.mask(uri);
    }

    static String label(NamedNode definition) {
        String label = definition.getDescriptionText();
        if (label == null) {
            label = endpointUri(definition);
        }
        if (label == null) {
            String detail = detail(definition);
            boolean usable = detail != null
                    && !detail.isBlank()
                    && !OBJECT_IDENTITY.matcher(detail).find();
            label = usable ? Secrets.mask(detail) : definition.getShortName();
        }
        return Text.clip(label, LABEL_LIMIT);
    }

    private static String detail(NamedNode definition) {
        String type = definition.getShortName();
        if (definition instanceof WhenDefinition when) {
            return expressionText(when.getExpression());
        }
        if (definition instanceof ExpressionNode node && LABELLED_BY_EXPRESSION.contains(type)) {
            return expressionText(node.getExpression());
        }
        if (definition instanceof OnExceptionDefinition handler) {
            return String.join(", ", handler.getExceptions());
        }
        if (definition instanceof CatchDefinition clause && clause.getExceptionClasses() != null) {
            return String.join(
                    ", ",
                    clause.getExceptionClasses().stream().map(Class::getName).toList());
        }
        return LABELLED_BY_CAMEL.contains(type) ? definition.getLabel() : null;
    }

    private static String expressionText(ExpressionDefinition expression) {
        String text = expression.getExpression() == null ? expression.getLabel() : expression.getExpression();
        // A test on a credential is likely to spell it out.
        return text == null || Secrets.mentionsSecret(text.replace("tokenize", "")) ? null : text;
    }
}
