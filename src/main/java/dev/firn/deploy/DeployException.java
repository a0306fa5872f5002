package dev.firn.deploy;

import dev.firn.sql.Name;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A deploy, or a command that shares its lock, could not finish. The message is written for the user. */
public final class DeployException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String id;

    /**
     * @param id a readable name for the kind of failure, such as {@code lock-held}
     * @param details the consequences, then the way out
     */
    DeployException(String id, String headline, List<String> details) {
        this(
                id,
                "error [%s]: %s\n%s"
                        .formatted(id, headline, String.join("\n", details).indent(2)));
    }

    private DeployException(String id, String message) {
        super(message.stripTrailing());
        this.id = id;
    }

    DeployException(String id, String headline, String... details) {
        this(id, headline, List.of(details));
    }

    DeployException followedBy(String detail) {
        return new DeployException(id, getMessage() + "\n" + detail.indent(2));
    }

    public String id() {
        return id;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    static String list(Collection<Name> names) {
        return names.stream().map(Name::display).collect(Collectors.joining(", "));
    }
}
