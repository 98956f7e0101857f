package io.wadi.agent.record;

import io.wadi.agent.base.Settings;
import java.io.InputStream;
import java.io.Reader;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;
import javax.xml.transform.Source;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.StreamCache;
import org.apache.camel.support.ExchangeHelper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes business attributes, such as an order number, from the configured headers and expressions. */
final class Attributes {
    private static final Logger LOG = LoggerFactory.getLogger(Attributes.class);
    private static final int VALUE_LIMIT = 256;
    private static final int STREAM_LIMIT = 1 << 20;

    private final CamelContext context;
    private final Settings settings;
    private final List<String> headers;
    private volatile List<Rule> rules;

    private record Rule(String name, Expression expression) {}

    Attributes(CamelContext context, Settings settings) {
        this.context = context;
        this.settings = settings;
        headers = settings.attributeHeaders();
        rules = settings.attributeExpressions().isEmpty() ? List.of() : null;
    }

    /** Sets the attributes that the execution still lacks and the exchange now has. */
    void collect(Execution execution, Exchange exchange) {
        for (String header : headers) {
            if (!execution.hasAttribute(header)) {
                set(execution, header, exchange.getMessage().getHeader(header));
            }
        }
        Exchange scratch = null;
        for (Rule rule : rules()) {
            if (!execution.hasAttribute(rule.name)) {
                scratch = scratch == null ? scratchCopy(exchange) : scratch;
                set(execution, rule.name, evaluate(rule, scratch));
            }
        }
    }

    private static void set(Execution execution, String name, Object value) {
        String text = value == null ? "" : Values.maskedText(value, VALUE_LIMIT);
        if (!text.isEmpty()) {
            execution.setAttribute(name, text);
        }
    }

    private static Object evaluate(Rule rule, Exchange scratch) {
        try {
            return rule.expression.evaluate(scratch, String.class);
        } catch (RuntimeException inapplicable) {
            // One expression serves every route, so it is normal that some messages do not fit it.
            LOG.debug("Attribute {} does not apply to exchange {}", rule.name, scratch.getExchangeId(), inapplicable);
            return null;
        }
    }

    /** A copy that an expression may change, and whose body it cannot use up. */
    private static Exchange scratchCopy(Exchange exchange) {
        Exchange scratch = exchange.copy();
        ExchangeHelper.prepareOutToIn(scratch);
        Object body = scratch.getMessage().getBody();
        if (body instanceof StreamCache
                || body instanceof InputStream
                || body instanceof Reader
                || body instanceof Source
                || body instanceof Iterator
                || body instanceof BaseStream) {
            byte[] bytes = Values.peek(body, STREAM_LIMIT + 1);
            scratch.getMessage().setBody(bytes != null && bytes.length <= STREAM_LIMIT ? bytes : null);
        }
        return scratch;
    }

    /** Compiled at first use, when Camel's languages and the application's beans are ready. */
    private List<Rule> rules() {
        List<Rule> compiled = rules;
        if (compiled == null) {
            compiled = settings.attributeExpressions().entrySet().stream()
                    .flatMap(entry -> compile(entry.getKey(), entry.getValue()).stream())
                    .toList();
            rules = compiled;
        }
        return compiled;
    }

    private List<Rule> compile(String name, String source) {
        String[] parts = source.split(":", 2);
        try {
            Expression expression = context.resolveLanguage(parts[0]).createExpression(parts[1]);
            expression.init(context);
            return List.of(new Rule(name, expression));
        } catch (RuntimeException invalid) {
            LOG.warn("wadi.attribute.{} is ignored: {}", name, invalid.getMessage());
            return List.of();
        }
    }
}
