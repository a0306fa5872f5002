package dev.firn.deploy;

import dev.firn.failure.Failure;
import dev.firn.sql.Name;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A deploy, or a command that shares its lock, could not finish. */
public final class DeployException extends Failure {
    private static final long serialVersionUID = 1L;

    DeployException(String id, String reason, List<String> details, String remedy) {
        this(id, reason, details, List.of(), remedy);
    }

    DeployException(String id, String reason, List<String> details, List<String> aftermath, String remedy) {
        super(Kind.UNFINISHED, new Account(id, "", reason, details, aftermath, remedy), true);
    }

    static String list(Collection<Name> names) {
        return names.stream().map(Name::display).collect(Collectors.joining(", "));
    }
}
