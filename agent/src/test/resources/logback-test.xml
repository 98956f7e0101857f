<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0} %message%n</pattern>
    </encoder>
  </appender>
  <logger name="io.wadi" level="info"/>
  <logger name="org.apache.camel.main" level="info"/>
  <root level="warn">
    <appender-ref ref="console"/>
  </root>
</configuration>
