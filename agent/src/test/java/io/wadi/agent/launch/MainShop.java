package io.wadi.agent.launch;

import org.apache.camel.main.Main;

public final class MainShop {
    private MainShop() {}

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().withName("main-shop").withDurationMaxMessages(1).addRoutesBuilder(new GreetingRoute());
        main.run(arguments);
    }
}
