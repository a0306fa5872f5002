package dev.firn.review.lint.rule;

import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.sql.Position;
import dev.firn.sql.Script;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a finding is shown.
 *
 * @param statements those at which an allowance accepts it
 */
public record Place(String path, Position position, List<Place.Spot> statements) {
    /** A statement of a file. */
    public record Spot(String path, Position start) {}

    public static Place of(Action action) {
        return in(action, action.position());
    }

    public static Place in(Action action, Position position) {
        return in(action.file(), action.piece(), position);
    }

    public static Place in(SourceFile file, Script.Piece piece, Position position) {
        return new Place(file.path(), position, List.of(new Spot(file.path(), piece.position())));
    }

    /** For a finding about a whole file, which an allowance anywhere in it accepts. */
    public static Place in(SourceFile file, Position position) {
        return new Place(
                file.path(),
                position,
                file.pieces().stream()
                        .map(piece -> new Spot(file.path(), piece.position()))
                        .toList());
    }

    /** The same place, with an allowance accepted at these objects' definitions too, since this file may be frozen. */
    public Place orAt(Collection<DatabaseObject> objects) {
        Stream<Spot> others = objects.stream().flatMap(object -> of(object.defined()).statements.stream());
        return new Place(
                path, position, Stream.concat(statements.stream(), others).toList());
    }

    /** The same place, with an allowance accepted at these steps too. */
    public Place orAtSteps(Stream<Step> steps) {
        return new Place(
                path,
                position,
                Stream.concat(statements.stream(), steps.flatMap(step -> of(step.action()).statements.stream()))
                        .distinct()
                        .toList());
    }

    /** The same place, with an allowance accepted anywhere in these files too. */
    public Place orIn(List<SourceFile> files) {
        return new Place(
                path,
                position,
                Stream.concat(
                                statements.stream(),
                                files.stream().flatMap(file -> in(file, position).statements.stream()))
                        .toList());
    }
}
