package dev.firn.feed;

import dev.firn.intake.PersonalNames;
import java.util.List;
import java.util.Optional;

/**
 * Which of a new feed's columns {@code firn erase} is to empty.
 *
 * @param person the column that says whose a row is
 * @param others those that describe the person
 * @param reason what to tell the user; empty if nothing in the feed looks personal
 */
record PersonalColumns(Optional<String> person, List<String> others, Optional<String> reason) {
    /**
     * Takes what was given, and proposes the rest by the columns' names.
     *
     * @param deciding the key, the version and the deletion flag, which no row can lose
     * @param knownPersons the columns by which other feeds know a person
     */
    static PersonalColumns of(
            Optional<SampleColumn> givenPerson,
            List<SampleColumn> given,
            List<SampleColumn> all,
            List<SampleColumn> deciding,
            List<String> knownPersons) {
        Optional<String> person = givenPerson
                .or(() -> all.stream()
                        .filter(column -> knownPersons.contains(column.name()))
                        .filter(column -> column.kind() == ColumnKind.TEXT || column.kind() == ColumnKind.WHOLE)
                        .findFirst())
                .map(SampleColumn::name);
        List<String> others = (given.isEmpty() ? all : given)
                .stream()
                        .filter(column -> !given.isEmpty()
                                || (PersonalNames.describesPerson(column.name()) && !deciding.contains(column)))
                        .map(SampleColumn::name)
                        .filter(name -> !person.equals(Optional.of(name)))
                        .toList();
        String listed = String.join(", ", others);
        if (person.isEmpty()) {
            if (!given.isEmpty()) {
                throw Refusals.of("--personal needs --person.", "Give --person the header that says whose a row is.");
            }
            return new PersonalColumns(
                    person,
                    List.of(),
                    Optional.of(listed)
                            .filter(names -> !names.isEmpty())
                            .map(names ->
                                    "Personal: none declared, so `firn erase` will pass over %s. --person HEADER changes that."
                                            .formatted(names)));
        }
        String reason =
                "Person: %s (%s).".formatted(person.get(), givenPerson.isPresent() ? "given" : "as in another feed");
        if (!others.isEmpty()) {
            reason += " Personal: %s (%s).".formatted(listed, given.isEmpty() ? "by name" : "given");
        }
        return new PersonalColumns(person, others, Optional.of(reason));
    }
}
