package dev.firn.review.rehearsal;

import dev.firn.review.diff.Renaming;
import dev.firn.review.diff.Renamings;
import dev.firn.review.model.Change;
import dev.firn.schema.Id;
import dev.firn.sql.Name;
import java.util.List;
import java.util.stream.Stream;

/** The tables and columns to which a change gives other names, so that their rows are compared with their own. */
record NewNames(List<Renaming> steps) {
    static NewNames in(Change change) {
        return new NewNames(Renamings.in(change.upgrade().steps()));
    }

    Name ofTable(Name before) {
        Id table = Id.relation(before);
        for (Renaming step : steps) {
            table = step instanceof Renaming.OfObject moved && moved.object().equals(table) ? moved.to() : table;
        }
        return table.name();
    }

    String ofColumn(Name before, String column) {
        Id table = Id.relation(before);
        String name = column;
        for (Renaming step : steps) {
            if (step instanceof Renaming.OfObject moved && moved.object().equals(table)) {
                table = moved.to();
            } else if (step instanceof Renaming.OfColumn renamed
                    && renamed.object().equals(table)
                    && renamed.column().equals(name)) {
                name = renamed.to();
            }
        }
        return name;
    }

    /** A reader that loses a renamed column and gains its new name has followed the rename. */
    String ofColumn(Name relation, String column, List<String> before, List<String> after) {
        return columns()
                .filter(step -> step.column().equals(column)
                        && !after.contains(column)
                        && after.contains(step.to())
                        && !before.contains(step.to()))
                .map(Renaming.OfColumn::to)
                .findFirst()
                .orElseGet(() -> ofColumn(relation, column));
    }

    Stream<Renaming.OfColumn> columns() {
        return steps.stream()
                .flatMap(step -> step instanceof Renaming.OfColumn column ? Stream.of(column) : Stream.empty());
    }
}
