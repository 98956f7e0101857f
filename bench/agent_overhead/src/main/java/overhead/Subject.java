package overhead;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.apache.camel.model.RouteDefinition;

/** The measured application. For each number on its input it runs that many exchanges and prints the nanoseconds. */
public final class Subject extends RouteBuilder {
    private final int steps;

    private Subject(int steps) {
        this.steps = steps;
    }

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().addRoutesBuilder(new Subject(Integer.parseInt(arguments[0])));
        main.start();
        // Not a ProducerTemplate, whose send would cost OpenTelemetry one more span.
        Consumer consumer = main.getCamelContext().getRoute("measured").getConsumer();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            System.out.println(time(consumer, Integer.parseInt(line)));
        }
        main.stop();
    }

    private static long time(Consumer consumer, int exchanges) throws Exception {
        long start = System.nanoTime();
        for (int index = 0; index < exchanges; index++) {
            Exchange exchange = consumer.getEndpoint().createExchange();
            exchange.getIn().setBody("order");
            consumer.getProcessor().process(exchange);
            if (exchange.isFailed()) {
                throw exchange.getException();
            }
        }
        return System.nanoTime() - start;
    }

    @Override
    public void configure() {
        RouteDefinition route = from("direct:in").routeId("measured");
        for (int step = 0; step < steps; step++) {
            switch (step % 4) {
                case 0 -> route.setHeader("tier", constant("gold"));
                case 1 -> route.setProperty("checked", constant(true));
                case 2 -> route.process(exchange -> exchange.getIn().setHeader("count", 1));
                default -> route.setBody(constant("accepted"));
            }
        }
    }
}
