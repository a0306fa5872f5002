package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Relation;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A stage in a FROM clause. See https://docs.snowflake.com/en/user-guide/querying-stage */
final class StageQuery {
    private static final int MAX_FILES = 400;

    private StageQuery() {}

    static DuckQuery rows(Context context, Relation.Staged staged, ScratchFolder scratch) {
        Translator translator = new Translator(context);
        Options options = Options.NONE;
        for (Expression given : staged.options()) {
            if (!(given instanceof Expression.Named named) || !named.name().matches("FILE_FORMAT|PATTERN")) {
                throw Errors.refused("A query of a stage takes FILE_FORMAT => and PATTERN =>.");
            }
            options = options.with(
                    named.name(),
                    Options.Value.string(String.valueOf(translator
                            .evaluate(translator.expression(named.value(), ColumnScope.NONE))
                            .object())));
        }
        StageFolder stage = StageFolder.at(context, staged.location(), "READ");
        StagedFormat format = FileFormats.inForce(context, options, stage);
        List<FileInStage> files = FileCommands.matching(stage, options);
        if (files.size() > MAX_FILES) {
            throw EngineException.limit(
                    "The local engine queries up to " + MAX_FILES + " staged files at once. Give a path or a PATTERN.");
        }
        int width =
                files.stream().mapToInt(file -> Scan.widest(file, format)).max().orElse(1);
        List<ColumnScope.Member> shape = new FileScope("", "", Instant.EPOCH, Instant.EPOCH, width, DataType.MAX_LENGTH)
                .members(format, Name.of());
        StringJoiner union = new StringJoiner(" union all ")
                .add(shape.stream()
                        .map(member -> "NULL::" + Duck.type(member.value().type()))
                        .collect(Collectors.joining(", ", "select ", " where false")));
        for (FileInStage file : files) {
            Scan scan = new Scan(context, file, format, new Scan.Shape(width, 0, true), scratch.untilTheEnd(context));
            Fault fault = scan.firstFault();
            if (fault != null) {
                throw fault.failure(file, "");
            }
            if (scan.records() > 0) {
                union.add(FileScope.of(context, file, file.contentKey(), scan).members(format, Name.of()).stream()
                        .map(member -> member.value().sql())
                        .collect(Collectors.joining(", ", "select ", " from " + scan.relation())));
            }
        }
        return DuckQuery.of(
                union.toString(),
                shape.stream()
                        .map(member ->
                                new Result.Column(member.name(), member.value().type()))
                        .toList());
    }
}
