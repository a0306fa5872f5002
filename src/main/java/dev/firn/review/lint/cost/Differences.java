package dev.firn.review.lint.cost;

import dev.firn.schema.DatabaseObject;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Wording;
import java.util.Map;
import java.util.Optional;

/** Compares an object as it is meant to be with what a deploy leaves. */
final class Differences {
    private Differences() {}

    /** The first thing that is wanted and not there, such as "its schedule". No value is quoted: it may be a secret. */
    static Optional<String> unmet(DatabaseObject wanted, DatabaseObject actual) {
        for (Map.Entry<String, String> setting : wanted.settings().entrySet()) {
            String value = actual.settings().getOrDefault(setting.getKey(), "");
            boolean isKeyword = setting.getValue().matches("[\\w ]+") && value.equalsIgnoreCase(setting.getValue());
            if (!isKeyword && !Wording.same(value, setting.getValue())) {
                return Optional.of("its " + setting.getKey());
            }
        }
        if (wanted.is(ObjectKind.TABLE)) {
            boolean differs = !wanted.shape().missingFrom(actual.shape()).isEmpty()
                    || !wanted.shape().retypedIn(actual.shape()).isEmpty();
            return Optional.of("its columns").filter(text -> differs);
        }
        boolean isSame = Wording.same(wanted.bodyText(), actual.bodyText())
                && wanted.streamSource().equals(actual.streamSource());
        return Optional.of("its definition").filter(text -> !isSame);
    }
}
