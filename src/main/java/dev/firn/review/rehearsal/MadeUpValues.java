package dev.firn.review.rehearsal;

import dev.firn.review.rehearsal.Conversions.Conversion;
import dev.firn.review.rehearsal.MadeUpField.Sort;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The values worth trying in each column of one table, going by what the project's SQL does with it. */
record MadeUpValues(InputTable input, ComparedLiterals literals) {
    private static final int MOST_LITERALS = 60;

    /** Those that should pass: what the SQL looks for, or else ordinary ones. */
    List<String> passing(MadeUpField field, int key) {
        // A feed's rules mostly look for the words that mean no value.
        List<String> words = input.isFeed() ? compared(field) : traced(field);
        if (field.sort() == Sort.TEXT && conversion(field).isEmpty() && !words.isEmpty()) {
            return compared(field).isEmpty()
                    ? Stream.concat(words.stream(), ordinary(field).stream().limit(2))
                            .toList()
                    : words;
        }
        List<String> values = documents(field, key).orElseGet(() -> ordinary(field));
        return field.sort() == Sort.NUMBER ? values.subList(0, Math.min(values.size(), 5)) : values;
    }

    /** JSON whose ids are all that key, so that it stays apart from other rows' and finds its like in other tables. */
    Optional<List<String>> documents(MadeUpField field, int key) {
        return Optional.of(field)
                .filter(json -> json.sort() == Sort.JSON)
                .map(json -> literals.json()
                        .documents(json.name(), member -> isId(member) ? List.of(member.id(key)) : ofMember(member)))
                .filter(documents -> !documents.isEmpty());
    }

    List<String> compared(MadeUpField field) {
        return around(field, literals.of(field.name()).stream());
    }

    List<String> traced(MadeUpField field) {
        return around(field, literals.traced(field.name()));
    }

    private List<String> around(MadeUpField field, Stream<String> found) {
        return Stream.concat(input.statuses().getOrDefault(field.name(), List.of()).stream(), found)
                .flatMap(literal -> around(field, literal))
                .distinct()
                .limit(MOST_LITERALS)
                .toList();
    }

    /** In converted text, a literal is a value to write as the column's are, or else a mark such as N/A. */
    private Stream<String> around(MadeUpField field, String literal) {
        List<String> converted = conversion(field).stream()
                .flatMap(found -> found.of(field.name()).around(literal).map(found::written))
                .filter(field::fits)
                .toList();
        return converted.isEmpty() ? field.around(literal) : converted.stream();
    }

    List<String> pool(MadeUpField field) {
        return Stream.concat(ordinary(field).stream(), compared(field).stream())
                .distinct()
                .toList();
    }

    /** A time that is compared with the clock is mostly recent. JSON has the members that the SQL looks up. */
    List<String> ordinary(MadeUpField field) {
        if (literals.recent().contains(field.name())
                && (field.sort() == Sort.DATE || field.sort() == Sort.TIMESTAMP)
                && !input.isFeed()) {
            return Stream.of(2, 3, 4, 5, 400).map(ComparedLiterals::daysAgo).toList();
        }
        Optional<Conversion> conversion = conversion(field);
        if (conversion.isPresent()) {
            return ordinary(conversion.get().of(field.name())).stream()
                    .map(conversion.get()::written)
                    .filter(field::fits)
                    .toList();
        }
        List<String> documents =
                field.sort() == Sort.JSON ? literals.json().documents(field.name(), this::ofMember) : List.of();
        return documents.isEmpty() ? field.ordinary() : documents;
    }

    /** A feed's own rules read its text, and reject what they cannot. */
    private Optional<Conversion> conversion(MadeUpField field) {
        return literals.conversions()
                .of(field.name())
                .filter(found -> field.sort() == Sort.TEXT && !input.isFeed())
                .filter(found -> field.fits(
                        found.written(found.of(field.name()).ordinary().get(0))));
    }

    /** A member that holds JSON as text would otherwise be made up without end. */
    private List<String> ofMember(MadeUpField member) {
        return conversion(member).map(Conversion::sort).orElse(member.sort()) == Sort.JSON
                ? List.of("{}")
                : Stream.concat((isId(member) ? member.ids() : ordinary(member)).stream(), traced(member).stream())
                        .distinct()
                        .toList();
    }

    /** Only a member of JSON goes by its later names too: a column that is hashed into a key is no id itself. */
    boolean isId(MadeUpField field) {
        return field.isId(
                input.fields().contains(field)
                        ? List.of(field.name())
                        : literals.flows().from(field.name()));
    }

    /** A table with no key has its first column taken for one, which may be a date or a document kept as text. */
    String id(MadeUpField field, int key) {
        return conversion(field)
                .map(found -> switch (found.sort()) {
                    case DATE, TIMESTAMP -> found.written(found.of(field.name()).id(key));
                    case JSON -> ordinary(field).get(key % ordinary(field).size());
                    case TEXT, NUMBER, TIME, BOOLEAN -> field.id(key);
                })
                .orElse(field.id(key));
    }
}
