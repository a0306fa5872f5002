package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A COPY computes something that Snowflake does not list among its transformations. */
final class CopyTransformUnlisted extends Rule {
    // https://docs.snowflake.com/en/user-guide/data-load-transform#supported-functions, the clock, which its
    // page on troubleshooting pipes uses in a COPY, and POSITION, which public pipelines have long used in one.
    private static final Pattern LISTED = Pattern.compile("""
            (TRY_)?TO_\\w+|DATE|TIME|ARRAY_(CONSTRUCT|SIZE)|ASCII|CEIL|CHECK_(JSON|XML)|CHA?R|CONCAT|CONVERT_TIMEZONE|\
            (STARTS|ENDS)WITH|EQUAL_NULL|FLOOR|GET(_PATH)?|(TRY_)?HEX_DECODE_STRING|HEX_ENCODE|IFF|IFNULL|\
            IS_(ARRAY|BOOLEAN|DECIMAL|INTEGER|NULL_VALUE|OBJECT|TIME|TIMESTAMP_\\w+)|LEN(GTH)?|[LR]PAD|[LR]?TRIM|\
            MD5(_HEX)?|NULLIF|NVL2?|OBJECT_CONSTRUCT|PARSE_(IP|JSON|URL|XML)|RANDOM|REGEXP_(REPLACE|SUBSTR)|REPLACE|\
            REVERSE|SPLIT(_PART)?|SUBSTR(ING)?|UNICODE|UUID_STRING|XMLGET|\
            POSITION|CURRENT_(DATE|TIME|TIMESTAMP)""");

    private static final Set<Expression.Operator> ARITHMETIC = EnumSet.of(
            Expression.Operator.ADD,
            Expression.Operator.SUBTRACT,
            Expression.Operator.MULTIPLY,
            Expression.Operator.DIVIDE,
            Expression.Operator.MODULO);

    CopyTransformUnlisted() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            List<Statement> code = new ArrayList<>(List.of(step.statement()));
            step.action().body().ifPresent(code::add);
            for (Staging.Load load : Trees.find(code, Staging.Load.class)) {
                unlisted(load, step.namespace(), subject.end())
                        .forEach(what -> report.accept(new Objection(
                                Place.of(step.action()),
                                load.table().display() + " " + what,
                                "The COPY into %s uses %s, which Snowflake does not list for a COPY."
                                        .formatted(load.table().display(), what),
                                "It may be refused there, and then no file is loaded.",
                                "load the value as it is, and compute in the view or the task that reads the table.")));
            }
        }
    }

    private static Stream<String> unlisted(Staging.Load load, Namespace namespace, Schema schema) {
        Stream<String> functions = Trees.find(load.select(), Expression.Call.class).stream()
                .map(Expression.Call::name)
                .filter(name -> name.size() == 1
                        && !LISTED.matcher(name.last()).matches()
                        && !schema.has(namespace.id(ObjectKind.FUNCTION, name)))
                .map(Name::last);
        Stream<String> operators = Trees.find(load.select(), Expression.Operation.class).stream()
                .filter(operation -> ARITHMETIC.contains(operation.operator()))
                .map(operation -> "arithmetic");
        return Stream.concat(functions, operators).distinct();
    }
}
