package shop;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;

/** Takes orders over HTTP, has the warehouse reserve their items, and confirms them in the background. */
public final class Storefront extends RouteBuilder {
    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().withName("storefront").addRoutesBuilder(new Storefront());
        main.run(arguments);
    }

    @Override
    public void configure() {
        // spotless:off
        from("netty-http:http://127.0.0.1:{{shop.storefront-port}}/orders").routeId("place-order")
            .convertBodyTo(String.class).id("read-order")
            .to("direct:check-order").id("check")
            .choice().id("choose-discount")
                .when(header("tier").isEqualTo("gold"))
                    .setHeader("discount", constant(10)).id("gold-discount")
                .otherwise()
                    .setHeader("discount", constant(0)).id("no-discount")
            .end()
            .removeHeaders("CamelHttp*").id("forget-request")
            .to("http://127.0.0.1:{{shop.warehouse-port}}/reservations?httpMethod=POST").id("reserve")
            .to("seda:confirmations?waitForTaskToComplete=Never").id("queue-confirmation")
            .setBody(simple("order ${header.orderId} accepted\n")).id("reply");

        from("direct:check-order").routeId("check-order")
            .filter(simple("${body.isBlank()}")).id("if-empty")
                .throwException(IllegalArgumentException.class, "order ${header.orderId} has no items").id("refuse")
            .end();

        from("seda:confirmations").routeId("confirm-order")
            .delay(5).id("write-letter")
            .log("confirmed order ${header.orderId}").id("send-letter");

        // Nothing calls this route: it shows how an idle route appears in the catalog.
        from("direct:refund-order").routeId("refund-order")
            .log("refunded order ${header.orderId}").id("refund");
        // spotless:on
    }
}
