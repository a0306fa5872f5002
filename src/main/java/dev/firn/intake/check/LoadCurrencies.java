package dev.firn.intake.check;

import dev.firn.intake.Occurrences;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.value.Currencies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The currencies of one load's files. Amounts are summed as they stand, so two must never be added. */
final class LoadCurrencies {
    private final Supplier<StandingCurrencies> query;
    private final Map<String, Mention> seen = new LinkedHashMap<>();
    private @Nullable StandingCurrencies standing;

    private record Mention(Path file, Occurrences first) {}

    /** The query costs a scan, so it is made only for a file that has a currency. */
    LoadCurrencies(Supplier<StandingCurrencies> query) {
        this.query = query;
    }

    private StandingCurrencies standing() {
        if (standing == null) {
            standing = query.get();
        }
        return standing;
    }

    /** Takes a file's first mention of a code or sign. */
    void add(Path file, String currency, Occurrences first) {
        seen.forEach((other, earlier) -> {
            if (!Currencies.mayBeSame(other, currency) && !standing().isSetting()) {
                boolean sameFile = earlier.file.equals(file);
                throw new RefusedFileException(
                        sameFile ? file + ":" + first.firstLine() : file.toString(),
                        "mixed-currencies",
                        "The amounts are in mixed currencies: " + earlier.first.first()
                                + (sameFile ? "" : " of " + Text.printable(earlier.file.toString())) + ", and "
                                + first.first() + ".",
                        "convert them to one. Or name it as `currency` under [flyway.placeholders] and deploy: rows in"
                                + " any other then become rejects.");
            }
        });
        seen.putIfAbsent(currency, new Mention(file, first));
    }

    /** The code for a code or sign: the one that the load or the warehouse has, else the commonest; or empty. */
    String codeOf(String currency) {
        List<String> codes = Currencies.codesOf(currency);
        if (codes.size() < 2) {
            return String.join("", codes);
        }
        Stream<String> inLoad = seen.keySet().stream()
                .map(Currencies::codesOf)
                .filter(own -> own.size() == 1)
                .flatMap(List::stream);
        return (standing().isSetting()
                        ? Stream.concat(standing().codes().stream(), inLoad)
                        : Stream.concat(inLoad, standing().codes().stream()))
                .filter(codes::contains)
                .findFirst()
                .orElse(codes.get(0));
    }

    /** Refuses a file whose currency is not the warehouse's, and otherwise says what becomes of it. */
    List<String> admit(Path file, String column, Map<String, Occurrences> currencies) {
        List<String> notes = new ArrayList<>();
        currencies.forEach((currency, first) -> {
            String code = codeOf(currency);
            if (Currencies.codesOf(currency).size() > 1) {
                notes.add("read " + currency + " as " + code + "; if it is another, retract the file and pass --set "
                        + column + "=CODE");
            } else if (code.isEmpty()) {
                notes.add("loaded " + first.first() + " with no currency, since its sign is not known");
            }
            if (code.isEmpty()
                    || standing().codes().isEmpty()
                    || standing().codes().contains(code)) {
                return;
            }
            String theirs = String.join(" and ", standing().codes());
            if (!standing().isSetting()) {
                throw new RefusedFileException(
                        file,
                        first.firstLine(),
                        "mixed-currencies",
                        "Its amounts are in " + code + ", such as " + first.first()
                                + ", and those already loaded are in " + theirs + ".",
                        "convert them to " + theirs + ", or take the other files back with `firn retract`.");
            }
            notes.add("rows in " + code + " will be rejected, since the project's currency is " + theirs + " (first "
                    + first.first() + ")");
        });
        return notes;
    }
}
