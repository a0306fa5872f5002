package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every error in some files, for VALIDATION_MODE and VALIDATE. https://docs.snowflake.com/en/sql-reference/functions/validate */
final class LoadErrors {
    private static final Listing<Row> LISTING = new Listing<Row>()
            .text("ERROR", row -> row.fault().message())
            .text("FILE", Row::file)
            .number("LINE", row -> row.fault().line())
            .number("CHARACTER", row -> row.fault().character())
            .text(
                    "CATEGORY",
                    row -> row.fault().column() == null
                            ? "parsing"
                            : row.fault().code() == 100_072 ? "check_constraint" : "conversion")
            .number("CODE", row -> row.fault().code())
            .text("COLUMN_NAME", row -> row.fault().column())
            .number("ROW_NUMBER", row -> row.fault().record())
            .text("REJECTED_RECORD", Row::record);

    private LoadErrors() {}

    /** A COPY of this session, and the names of the files that it read. */
    record Job(LoadPlan plan, List<String> files) {}

    private record Row(String file, Fault fault, @Nullable String record) {}

    static Result of(Loader loader, LoadPlan plan, List<FileInStage> files) {
        return LISTING.of(files.stream().flatMap(file -> rows(loader, plan, file)));
    }

    /** The files are read again, as they are now. */
    static Result validate(Context context, Arguments given, ScratchFolder scratch) {
        Entry table = context.require(ObjectKind.TABLE, given.only("1 JOB_ID").name("1"));
        String id = given.requiredText("JOB_ID");
        Job job = context.queries()
                .noted(Job.class, id.equalsIgnoreCase("_last") ? null : id)
                .orElseThrow(() ->
                        EngineException.unsupported("VALIDATE of anything but a recent COPY of the same session"));
        LoadPlan plan = job.plan();
        if (!id.equalsIgnoreCase("_last") && plan.table().id() != table.id()) {
            throw Errors.refused("The statement " + id + " did not load " + table.name() + ".");
        } else if (!plan.statement().select().isEmpty()) {
            throw Errors.refused("VALIDATE does not support a COPY that transforms its data with a SELECT.");
        }
        Loader loader = new Loader(context, plan, scratch);
        return LISTING.of(job.files().stream()
                .filter(name -> !plan.onError().aborts())
                .flatMap(name -> plan.stage()
                        .file(name)
                        .map(file -> rows(loader, plan, file))
                        .orElseGet(() -> Stream.of(new Row(
                                name,
                                new Fault(100_112, "Remote file '" + name + "' was not found.", 1, 1, 1, null),
                                null)))));
    }

    private static Stream<Row> rows(Loader loader, LoadPlan plan, FileInStage file) {
        List<Fault> faults = loader.validate(file, 0).faults();
        if (faults.isEmpty() || plan.format().holdsDocuments()) {
            return faults.stream().map(fault -> new Row(file.name(), fault, null));
        }
        List<Row> rows = new ArrayList<>();
        try (InputStream records = file.open(plan.format());
                InputStream bytes = file.open(plan.format())) {
            RecordReader reader = new RecordReader(records, plan.format());
            long passed = 0;
            for (Fault fault : faults) {
                boolean more = true;
                while (more && reader.number() < fault.record()) {
                    more = reader.next();
                }
                String text = null;
                if (more && reader.start() >= passed) {
                    bytes.skipNBytes(reader.start() - passed);
                    passed = reader.end();
                    text = new String(bytes.readNBytes((int) (passed - reader.start())), StandardCharsets.UTF_8);
                }
                rows.add(new Row(file.name(), fault, text));
            }
        } catch (IOException damaged) {
            // The damage is one of the faults, and there is no record to show for it.
            faults.stream().skip(rows.size()).forEach(fault -> rows.add(new Row(file.name(), fault, null)));
        }
        return rows.stream();
    }
}
