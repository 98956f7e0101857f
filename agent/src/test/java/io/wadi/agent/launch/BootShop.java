package io.wadi.agent.launch;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import(GreetingRoute.class)
public class BootShop {
    public static void main(String[] arguments) {
        SpringApplication.run(BootShop.class, arguments);
    }
}
