package shop;

import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;

/** Reserves the items of an order one by one. Pianos are always out of stock. */
public final class Warehouse extends RouteBuilder {
    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().withName("warehouse").addRoutesBuilder(new Warehouse());
        main.run(arguments);
    }

    @Override
    public void configure() {
        // spotless:off
        from("netty-http:http://127.0.0.1:{{shop.warehouse-port}}/reservations").routeId("reserve-stock")
            .convertBodyTo(String.class).id("read-items")
            .split(body().tokenize(",")).stopOnException().id("each-item")
                .to("direct:pick-item").id("pick")
            .end()
            .setBody(constant("reserved")).id("answer");

        from("direct:pick-item").routeId("pick-item")
            .process(Warehouse::takeFromShelf).id("take-from-shelf")
            .setBody(simple("${body} picked")).id("label-item");
        // spotless:on
    }

    private static void takeFromShelf(Exchange exchange) throws OutOfStockException {
        String item = exchange.getMessage().getBody(String.class);
        if ("piano".equals(item)) {
            throw new OutOfStockException(item);
        }
    }
}
