package dev.firn.pipeline;

import dev.firn.feed.Identifiers;
import dev.firn.feed.KindGuess;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Text;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The columns that a feed's files keep bringing and that the feed lacks, as {@code ops.loads} records them. */
public final class UnreadColumns {

    /** The cells that a kind is guessed from. */
    public static final int SAMPLE_ROWS = 200;

    private static final int MOST_SHOWN = 5;
    private static final int MOST_RECORDED = 50;
    private static final int LONGEST_HEADER = 255;

    /** A header, and the command that would have it read. */
    public record Unread(String header, String command) {
        public String sentence() {
            return "the column %s keeps arriving unread; to keep it: %s".formatted(Text.quoted(header), command);
        }
    }

    private UnreadColumns() {}

    /** What the ledger keeps of one file's unread columns, given their first cells. */
    public static String record(Map<String, List<String>> cells) {
        ObjectNode kinds = JsonMapper.shared().createObjectNode();
        cells.entrySet().stream()
                .filter(column -> column.getKey().length() <= LONGEST_HEADER)
                .limit(MOST_RECORDED)
                .forEach(column -> kinds.put(
                        column.getKey(),
                        KindGuess.of(column.getKey(), column.getValue(), DecimalMark.POINT)
                                .kind()
                                .word()));
        return kinds.toString();
    }

    /** Those that both of the feed's last two loads had, and that it has not gained since. */
    public static List<Unread> of(Warehouse warehouse, String feed) {
        List<JsonNode> loads = warehouse
                .query("select unread_columns from ops.loads where feed = ? order by source_file desc limit 2", feed)
                .stream()
                .flatMap(row -> row.optionalText("unread_columns").stream())
                .map(JsonMapper.shared()::readTree)
                .toList();
        if (loads.size() < 2 || loads.get(0).isEmpty()) {
            return List.of();
        }
        List<String> columns = warehouse.texts("select column_name from ops.feed_columns where feed = ?", feed);
        return loads.get(0)
                .propertyStream()
                .filter(column -> loads.get(1).has(column.getKey()))
                .flatMap(column ->
                        unread(feed, column.getKey(), column.getValue().asString(), columns).stream())
                .toList();
    }

    private static Optional<Unread> unread(String feed, String header, String kind, List<String> columns) {
        String name = Identifiers.propose(header, Identifiers.singular(feed), columns.size() + 1, List.of());
        String command = "firn new column %s %s --kind %s".formatted(feed, name, kind)
                + (Text.letters(name).equals(Text.letters(header)) ? "" : " --header " + Text.shellWord(header));
        return Optional.of(new Unread(header, command)).filter(unread -> !columns.contains(name));
    }

    /** A few of them, for a person to read. */
    public static List<String> sentences(List<Unread> columns) {
        List<String> lines = new ArrayList<>(
                columns.stream().limit(MOST_SHOWN).map(Unread::sentence).toList());
        if (columns.size() > MOST_SHOWN) {
            lines.add("so do %d more, which `firn status --format json` lists".formatted(columns.size() - MOST_SHOWN));
        }
        return lines;
    }
}
