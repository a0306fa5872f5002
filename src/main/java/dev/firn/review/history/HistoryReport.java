package dev.firn.review.history;

import dev.firn.review.report.PlainText;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flywaydb.core.api.MigrationVersion;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code firn history} prints. */
public final class HistoryReport {
    private static final int SHOWN_LINES = 12;

    private final SchemaHistory history;
    private final List<SchemaHistory.Subject> subjects;
    private String environment = "";
    private Optional<Deployments> deployments = Optional.empty();

    /** Fails if no migration knows the name. */
    public HistoryReport(SchemaHistory history, String name) {
        this.history = history;
        this.subjects = history.find(name);
    }

    /** Adds when each change reached an environment. */
    public void add(String name, Deployments known) {
        environment = name;
        deployments = Optional.of(known);
    }

    /** A long statement is cut short unless it is wanted whole. */
    public String text(boolean isWhole) {
        List<String> lines = new ArrayList<>();
        for (SchemaHistory.Subject subject : subjects) {
            lines.add(subject.kind() + " " + subject.name()
                    + (subject.formerNames().isEmpty() ? "" : ", formerly " + String.join(", ", subject.formerNames()))
                    + (subject.exists() ? "" : " (not in today's schema)"));
            for (HistoryEvent event : subject.events()) {
                lines.add("");
                lines.add("  %s:%d: %s".formatted(event.file().path(), event.line(), event.summary()));
                lines.add("    " + event.revision());
                event.revisions().stream().skip(1).forEach(edit -> lines.add("    edited: " + edit));
                deployments.ifPresent(known -> lines.add("    " + deployed(known.of(event, subject.object()), event)));
                statement(event, isWhole).forEach(line -> lines.add("    | " + line));
            }
            lines.add("");
        }
        lines.addAll(history.caveats());
        return lines.stream()
                        .map(line -> PlainText.printable(line).stripTrailing())
                        .collect(Collectors.joining("\n"))
                        .stripTrailing()
                + "\n";
    }

    /** Of a long one, its opening and the lines that name the column. */
    private static List<String> statement(HistoryEvent event, boolean isWhole) {
        List<String> lines = event.statement().lines().toList();
        if (isWhole || lines.size() <= SHOWN_LINES) {
            return lines;
        }
        List<String> shown = new ArrayList<>(lines.subList(0, SHOWN_LINES - 2));
        if (event.columns().size() == 1) {
            Pattern name = Pattern.compile(
                    "(?i)(?<![\\w$])" + Pattern.quote(event.columns().get(0).name()) + "(?![\\w$])");
            List<Integer> naming = IntStream.range(1, lines.size())
                    .filter(index -> name.matcher(lines.get(index)).find())
                    .limit(SHOWN_LINES - 2)
                    .boxed()
                    .toList();
            if (!naming.isEmpty()) {
                shown.subList(1, shown.size()).clear();
                naming.forEach(index -> shown.add(lines.get(index)));
            }
        }
        shown.add("-- %d of %d lines; --full shows all".formatted(shown.size(), lines.size()));
        return shown;
    }

    private String deployed(Optional<Deployments.Arrival> found, HistoryEvent event) {
        if (found.isEmpty()) {
            return (event.file().isRepeatable() ? "no deploy of it is on record in " : "not deployed to ")
                    + environment;
        }
        Deployments.Run run = found.get().run();
        return "%s %s %s by %s%s"
                .formatted(
                        run.isBaseline() ? "in the baseline of" : "deployed to",
                        environment,
                        run.at().truncatedTo(ChronoUnit.SECONDS),
                        run.person().map(person -> person + ", as ").orElse("") + run.user(),
                        found.get().isExact() ? "" : ", or earlier");
    }

    public JsonNode json() {
        ObjectNode root = JsonMapper.shared().createObjectNode();
        deployments.ifPresent(known -> root.put("environment", environment));
        ArrayNode all = root.putArray("histories");
        for (SchemaHistory.Subject subject : subjects) {
            ObjectNode one = all.addObject()
                    .put("kind", subject.kind())
                    .put("name", subject.name())
                    .put("exists", subject.exists());
            subject.formerNames().forEach(one.putArray("former_names")::add);
            ArrayNode changes = one.putArray("changes");
            for (HistoryEvent event : subject.events()) {
                ObjectNode change = changes.addObject()
                        .put("summary", event.summary())
                        .put("file", event.file().path())
                        .put("line", event.line())
                        .put(
                                "version",
                                event.file()
                                        .migration()
                                        .version()
                                        .map(MigrationVersion::getVersion)
                                        .orElse(null))
                        .put("statement", event.statement());
                ArrayNode commits = change.putArray("commits");
                event.revisions()
                        .forEach(revision -> revision.commit()
                                .ifPresentOrElse(
                                        commit -> commits.addObject()
                                                .put("id", commit.id())
                                                .put("author", commit.author())
                                                .put("date", commit.date())
                                                .put("subject", commit.subject()),
                                        () -> commits.addObject().putNull("id").put("reason", revision.absence())));
                deployments.ifPresent(known -> known.of(event, subject.object())
                        .ifPresentOrElse(
                                arrival -> change.putObject("deployed")
                                        .put("at", arrival.run().at().toString())
                                        .put("by", arrival.run().person().orElse(null))
                                        .put("user", arrival.run().user())
                                        .put("commit", arrival.run().commit().orElse(null))
                                        .put("exact", arrival.isExact())
                                        .put("baseline", arrival.run().isBaseline()),
                                () -> change.putNull("deployed")));
            }
        }
        history.caveats().forEach(root.putArray("caveats")::add);
        return root;
    }
}
