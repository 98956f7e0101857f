package io.wadi.agent.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ftp://ann:p@ss/word@host/in                        | ftp://ann:xxxxxx@host/in
            amqp://:pw@host                                    | amqp://:xxxxxx@host
            sftp:host?password=RAW(a&b=c)&binary=true          | sftp:host?password=xxxxxx&binary=true
            sftp:host?password=RAW{a)&b}&passphrase=c          | sftp:host?password=xxxxxx&passphrase=xxxxxx
            sftp:host?password=RAW(cut&off                     | sftp:host?password=xxxxxx
            kafka:t?saslJaasConfig=M required password="a b";  | kafka:t?saslJaasConfig=xxxxxx
            jdbc:sqlserver://db;encrypt=true;Password=a        | jdbc:sqlserver://db;encrypt=true;Password=xxxxxx
            https://host/a?sv=1&sig=abc&X-Api-Key=d            | https://host/a?sv=1&sig=xxxxxx&X-Api-Key=xxxxxx
            http://host:8080/a?mail=ann@host&page=2            | http://host:8080/a?mail=ann@host&page=2
            seda:orders?size=10                                | seda:orders?size=10
            """)
    void masksCredentialsAndNothingElse(String uri, String masked) {
        assertThat(Secrets.mask(uri)).isEqualTo(masked);
    }
}
