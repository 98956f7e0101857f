package io.wadi.agent.base;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.util.SensitiveUtils;

/** Keeps credentials inside the process. When in doubt it hides too much. */
public final class Secrets {
    public static final String MASK = "xxxxxx";

    private static final Pattern SECRET_WORD = Pattern.compile(
            "passw|passphrase|passcode|pwd|secret|token|credential|authorization|cookie|signature|jaas"
                    + "|(?:api|access|private|account|subscription)[-_.]?key|^(?:key|sig|pass|auth)$",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern USER_PASSWORD = Pattern.compile("(://[^/:@\\s]{0,256}:)[^\\s?]{0,1024}@");
    private static final Pattern PARAMETER_NAME = Pattern.compile("(?:^|[?&;])([\\w.-]++)=");

    /** A RAW value may hold an ampersand, and any value may hold spaces. */
    private static final Pattern PARAMETER_VALUE =
            Pattern.compile("RAW\\(.*?\\)(?=&|$)|RAW\\{.*?}(?=&|$)|RAW[({].*|[^&\\n]*", Pattern.MULTILINE);

    private Secrets() {}

    /** Whether a header or URI parameter of this name is likely to hold a credential. */
    public static boolean isSecretName(String name) {
        return mentionsSecret(name) || SensitiveUtils.containsSensitive(name);
    }

    public static boolean mentionsSecret(String text) {
        return SECRET_WORD.matcher(text).find();
    }

    /** Masks the passwords and secret parameters of a URI, or of the URIs in a text. */
    public static String mask(String text) {
        String masked = text.indexOf('=') < 0 ? text : maskParameters(text);
        return masked.indexOf('@') < 0 ? masked : USER_PASSWORD.matcher(masked).replaceAll("$1" + MASK + "@");
    }

    private static String maskParameters(String text) {
        StringBuilder masked = new StringBuilder();
        Matcher name = PARAMETER_NAME.matcher(text);
        Matcher value = PARAMETER_VALUE.matcher(text);
        int copied = 0;
        while (name.find()) {
            if (name.start() >= copied
                    && isSecretName(name.group(1))
                    && value.region(name.end(), text.length()).lookingAt()) {
                masked.append(text, copied, name.end()).append(MASK);
                copied = value.end();
            }
        }
        return masked.append(text, copied, text.length()).toString();
    }
}
