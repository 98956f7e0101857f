package io.wadi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.wadi.agent.launch.BootShop;
import io.wadi.agent.launch.MainShop;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Starts applications in their own JVMs, with the packaged jar on the classpath. */
@Timeout(120)
class LaunchIT extends AgentFixture {
    private static final String AGENT_JAR =
            Path.of("target", "wadi-agent.jar").toAbsolutePath().toString();

    @TempDir
    Path directory;

    @Test
    void isFoundUnderCamelMain() throws Exception {
        runCamelMain(Map.of("WADI_URL", server.url(), "WADI_TOKEN", "hunter2"));

        assertReported("main-shop");
        assertThat(last(server.requests("")).headers().getFirst("Authorization"))
                .isEqualTo("Bearer hunter2");
        // Camel Main logs every property that was looked up.
        assertThat(directory.resolve("output.log"))
                .content()
                .contains("wadi.url")
                .doesNotContain("hunter2");
    }

    @Test
    void sendsTheSameDiagramFromEveryProcess() throws Exception {
        runCamelMain(Map.of("WADI_URL", server.url()));
        Files.writeString(directory.resolve("application.properties"), "wadi.url=" + server.url());
        runCamelMain(Map.of());

        List<JsonNode> diagrams = server.records("/data/diagrams");
        assertThat(diagrams).map(each -> text(each, "instanceId")).hasSize(2).doesNotHaveDuplicates();
        diagrams.forEach(diagram -> ((ObjectNode) diagram).remove("instanceId"));
        assertThat(diagrams.get(0)).hasToString(diagrams.get(1).toString());
    }

    /** Boot's launcher hides the libraries from the system class loader, as it does in an executable jar. */
    @Test
    void isFoundUnderSpringBoot() throws Exception {
        Files.writeString(directory.resolve("application.yaml"), """
                spring.application.name: boot-shop
                camel.main.run-controller: true
                camel.main.duration-max-messages: 1
                wadi:
                  url: %s
                  capture: off
                  attributes.expressions: length
                  attribute.length: simple:$simple{body.length()}
                """.formatted(server.url()));
        String loader = classpath()
                .filter(entry -> entry.contains("spring-boot-loader"))
                .findFirst()
                .orElseThrow();
        String libraries = classpath()
                .filter(entry -> !entry.matches(".*(spring-boot-loader|activemq).*"))
                .collect(Collectors.joining(","));
        run(
                Map.of(),
                "-cp",
                loader,
                "-Dloader.path=" + libraries,
                "-Dloader.main=" + BootShop.class.getName(),
                "org.springframework.boot.loader.launch.PropertiesLauncher");

        assertReported("boot-shop");
        assertThat(text(execution("greet").get("attributes"), "length")).isEqualTo("5");
    }

    private void assertReported(String application) {
        JsonNode execution = execution("greet");
        assertThat(text(execution, "applicationId")).isEqualTo(application);
        assertThat(tree(execution)).isEqualTo("setBody choice(when(process bean))");
        assertThat(text(last(server.records("/register")), "version")).matches("\\d+\\.\\d+\\.\\d+");
        assertThat(server.records("/deregister")).hasSize(1);
    }

    private void runCamelMain(Map<String, String> environment) throws Exception {
        String withoutSpring = Stream.concat(
                        Stream.of(directory.toString()), classpath().filter(entry -> !entry.contains("spring")))
                .collect(Collectors.joining(File.pathSeparator));
        run(environment, "-cp", withoutSpring, MainShop.class.getName());
    }

    private static Stream<String> classpath() {
        List<String> entries = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        assertThat(entries).contains(AGENT_JAR);
        return entries.stream();
    }

    private void run(Map<String, String> environment, String... arguments) throws Exception {
        Path log = directory.resolve("output.log");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1");
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeIf(name -> name.startsWith("WADI_"));
        builder.environment().putAll(environment);
        Process process = builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(50, TimeUnit.SECONDS);
            assertThat(ended && process.exitValue() == 0)
                    .as(Files.readString(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }
}
