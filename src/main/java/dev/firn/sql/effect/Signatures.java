package dev.firn.sql.effect;

import dev.firn.sql.DataType;
import dev.firn.sql.tree.Definition;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What tells the functions or procedures of one name apart.
 *
 * @see <a href="https://docs.snowflake.com/en/developer-guide/udf-stored-procedure-arguments">Arguments</a>
 */
public final class Signatures {
    private Signatures() {}

    /** Such as {@code (NUMBER, VARCHAR)}. */
    public static String of(List<DataType> types) {
        return types.stream()
                .map(type -> type.toString().replaceFirst("\\(.*", ""))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    public static String of(Definition.Routine routine) {
        return of(types(routine));
    }

    /** Whether one call could mean either of two different overloads, which Snowflake refuses to have. */
    public static boolean clash(Definition.Routine first, Definition.Routine second) {
        return !of(first).equals(of(second)) && !Collections.disjoint(callableAs(first), callableAs(second));
    }

    /** The number of arguments before the first with a default. */
    public static int required(Definition.Routine routine) {
        return (int) routine.parameters().stream()
                .takeWhile(parameter -> parameter.defaultValue() == null)
                .count();
    }

    private static List<String> callableAs(Definition.Routine routine) {
        List<DataType> types = types(routine);
        return IntStream.rangeClosed(required(routine), types.size())
                .mapToObj(count -> of(types.subList(0, count)))
                .toList();
    }

    private static List<DataType> types(Definition.Routine routine) {
        return routine.parameters().stream().map(Definition.Column::type).toList();
    }
}
