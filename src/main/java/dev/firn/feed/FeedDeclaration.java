package dev.firn.feed;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A feed, as its {@code feed.toml} declares it.
 *
 * @param singular what one row is called in the names of objects
 * @param person the column that says whose a row is
 * @param silence the hours that it may go without a file, or a placeholder for them
 */
record FeedDeclaration(
        String name,
        String singular,
        List<DeclaredColumn> columns,
        List<String> key,
        Optional<String> version,
        Optional<String> deleted,
        FeedMode mode,
        Optional<String> person,
        String silence,
        boolean hasPipe,
        boolean isRetired,
        HandWritten handWritten) {
    /**
     * What a feed has beside the SQL that is generated for it.
     *
     * @param number the last two digits of its files' numbers
     * @param ownsBucket whether a pipe of its own reads all of {@code bronze.bucket}
     * @param followed the streams on its Silver tables that tasks of the merge's graph read
     * @param columns those whose text its rules read themselves; the generated SQL types the others
     * @param lineColumns those of its table of lines, if a column has the role line_number
     * @param derivedColumns those that the rules give Silver beside the declared ones
     * @param combines whether several rows of a key may decide it together, through {@code ops.combine_<feed>}
     */
    record HandWritten(
            String number,
            boolean ownsBucket,
            List<FollowedStream> followed,
            List<String> columns,
            List<String> lineColumns,
            List<String> derivedColumns,
            boolean combines) {
        static final HandWritten NONE = new HandWritten("10", false, List.of(), List.of(), List.of(), List.of(), false);
    }

    /**
     * A stream, with the procedures that replace it when it is stale and make up for what it then lost.
     *
     * @param offences a view of what else the second of them would mend
     */
    record FollowedStream(String stream, String renew, String mend, Optional<String> offences) {}

    DeclaredColumn column(String wanted) {
        return find(wanted).orElseThrow();
    }

    Optional<DeclaredColumn> find(String wanted) {
        return columns.stream().filter(column -> column.name().equals(wanted)).findFirst();
    }

    Optional<String> withRole(String role) {
        return columns.stream()
                .filter(column -> column.role().equals(role))
                .map(DeclaredColumn::name)
                .findFirst();
    }

    FeedDeclaration withColumns(List<DeclaredColumn> all) {
        return new FeedDeclaration(
                name, singular, all, key, version, deleted, mode, person, silence, hasPipe, isRetired, handWritten);
    }

    FeedDeclaration withSingular(String other) {
        return new FeedDeclaration(
                name, other, columns, key, version, deleted, mode, person, silence, hasPipe, isRetired, handWritten);
    }

    FeedDeclaration withoutDerivedColumns() {
        HandWritten rules = new HandWritten(
                handWritten.number(),
                handWritten.ownsBucket(),
                handWritten.followed(),
                handWritten.columns(),
                handWritten.lineColumns(),
                List.of(),
                handWritten.combines());
        return new FeedDeclaration(
                name, singular, columns, key, version, deleted, mode, person, silence, hasPipe, isRetired, rules);
    }

    /** Why its key, version and deletion flag cannot work together, if they cannot. */
    Optional<String> fault() {
        List<String> special = deciding();
        for (String wanted :
                Stream.concat(special.stream(), handWritten.columns().stream()).toList()) {
            if (find(wanted).isEmpty()) {
                return Optional.of("it has no column " + wanted);
            }
            if (special.indexOf(wanted) != special.lastIndexOf(wanted)) {
                return Optional.of(wanted + " is named twice among the key, the version and the deletion flag");
            }
        }
        if (key.isEmpty() && !mode.isAppend()) {
            return Optional.of("it has no key");
        }
        return modeFault()
                .or(this::formerNameFault)
                .or(() -> key.stream()
                        .filter(part -> column(part).kind() == ColumnKind.VARIANT)
                        .findFirst()
                        .map(part -> "the key, " + part + ", is a variant"))
                .or(() -> version.map(this::column)
                        .filter(column -> !column.kind().isTime() && column.kind() != ColumnKind.WHOLE)
                        .map(column -> "the version, " + column.name() + ", is neither a time nor a whole number"))
                .or(() -> deleted.map(this::column).flatMap(this::deletionFault))
                .or(this::personalFault);
    }

    private Optional<String> formerNameFault() {
        List<String> names =
                columns.stream().flatMap(column -> column.names().stream()).toList();
        return columns.stream()
                .flatMap(column -> column.formerNames().stream()
                        .filter(name -> names.indexOf(name) != names.lastIndexOf(name))
                        .map(name -> "%s was %s, so a file's %<s would stand for two columns"
                                .formatted(column.name(), name)))
                .findFirst();
    }

    /** A pipe matches headers with Bronze's columns, so these keep a column there beside the new name. */
    List<String> pipedNames(DeclaredColumn column) {
        return hasPipe || handWritten.ownsBucket() ? column.formerNames() : List.of();
    }

    private Optional<String> modeFault() {
        if (handWritten.combines() && (!mode.ownColumns().isEmpty() || mode.isAppend())) {
            return Optional.of("a feed that combines rows has no snapshots, append, history or word for deletions");
        }
        return mode.contradiction(!key.isEmpty(), version.isPresent(), deleted.isPresent())
                .or(() -> mode.ownColumns().stream()
                        .filter(own -> find(own).isPresent())
                        .findFirst()
                        .map(own -> "it has a column " + own + ", and its tables need that name"));
    }

    private Optional<String> deletionFault(DeclaredColumn column) {
        if (mode.deletionWord().isPresent()) {
            return Optional.of("the column of deletions, " + column.name() + ", holds words, and is not text")
                    .filter(fault -> column.kind() != ColumnKind.TEXT);
        }
        return Optional.of("the deletion flag, %s, is not a boolean. Name the word for a deletion, as in %<s=D"
                        .formatted(column.name()))
                .filter(fault -> column.kind() != ColumnKind.BOOLEAN);
    }

    /** The boolean that marks a deletion in the rows that the rules give. */
    Optional<String> deletionFlag() {
        return mode.deletionWord().map(word -> FeedMode.DELETION).or(() -> deleted);
    }

    /** Whether each row is about the person, and so goes with them. */
    boolean isOfPeople() {
        return person.filter(key::contains).isPresent();
    }

    boolean isPersonal(DeclaredColumn column) {
        return column.isPersonal() || person.equals(Optional.of(column.name()));
    }

    /** A row that stays after an erasure must be as valid without its personal values as with them. */
    private Optional<String> personalFault() {
        if (person.isEmpty()) {
            return columns.stream()
                    .filter(DeclaredColumn::isPersonal)
                    .findFirst()
                    .map(column -> column.name() + " is personal, but no column is named as the person");
        }
        String name = person.get();
        if (find(name).filter(DeclaredColumn::isStored).isEmpty()) {
            return Optional.of("it has no column " + name);
        }
        if (column(name).kind() != ColumnKind.TEXT && column(name).kind() != ColumnKind.WHOLE) {
            return Optional.of("the person, " + name + ", is neither text nor a whole number");
        }
        return columns.stream()
                .filter(column -> !isOfPeople() && isPersonal(column) && decides(column))
                .findFirst()
                .map(column -> column.name() + " cannot be personal, since no row can do without it");
    }

    /** Whether a row's place in Silver depends on this column. */
    private boolean decides(DeclaredColumn column) {
        return column.isRequired() || deciding().contains(column.name());
    }

    /** The key, the version and the deletion flag. */
    List<String> deciding() {
        return Stream.of(key.stream(), version.stream(), deleted.stream())
                .flatMap(names -> names)
                .toList();
    }
}
