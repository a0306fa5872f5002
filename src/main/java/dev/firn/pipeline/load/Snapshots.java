package dev.firn.pipeline.load;

import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.check.CheckedFile;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.List;

/** Refuses a snapshot that the merge would not take for the whole table, or whose place among the others is unclear. */
final class Snapshots {
    private final Warehouse warehouse;
    private final Destination destination;
    private final String feed;

    Snapshots(Warehouse warehouse, Destination destination) {
        this.warehouse = warehouse;
        this.destination = destination;
        feed = destination.feed().name();
    }

    /** To skip an earlier snapshot that comes alone is wrong if the table has gone back to it, and to load it if not. */
    void refuseEarlier(CheckedFile file, List<CheckedFile> given) {
        Row latest = warehouse.queryOne(
                "select max(source_file) as source_file from ops.standing_loads where feed = ?", feed);
        latest.optionalText("source_file")
                .filter(path -> given.stream().noneMatch(each -> path.contains(StagedNames.contentMark(each))))
                .ifPresent(path -> {
                    throw new RefusedFileException(
                            file.path().toString(),
                            "earlier-snapshot",
                            "It was loaded before, and %s has replaced it since.".formatted(Text.printable(path)),
                            "leave it out. If the table has really gone back to it, pass --force.");
                });
    }

    /** After the COPY and before the commit. The rule is the feed's own, which a piped file meets too. */
    void refuseDoubtful(List<OutgoingFile> files, String arrival, ExportOrder order) {
        Row before = warehouse.queryOne("""
                with accepted as (
                    select distinct source_file, arrived_at from %s
                    where arrived_at < %s
                        and source_file not in (select source_file from ops.retractions)
                        and source_file not in (select source_file from ops.%s_snapshots where refusal is not null)
                    order by arrived_at desc, source_file desc
                    limit 1
                )

                select max(source_file) as source_file, to_varchar(max(arrived_at), 'YYYY-MM-DD HH24:MI:SS.FF9') as arrived_at
                from accepted\
                """.formatted(destination.rawTable().sql(), arrival, feed));
        String earlier =
                "%s, %s::timestamp_ntz".formatted(literal(before, "source_file"), literal(before, "arrived_at"));
        for (int index = 0; index < files.size(); index++) {
            OutgoingFile file = files.get(index);
            if (index > 0 && order.compare(files.get(index - 1).asExport(), file.asExport()) >= 0) {
                throw refusal(
                        file,
                        "unclear-order",
                        "Its name and time of saving do not show whether it is a later snapshot than %s."
                                .formatted(Text.printable(
                                        files.get(index - 1).checked().path().toString())),
                        "load them one at a time, the earlier first.");
            }
            String own = Quoting.literal(destination.sourceFile(file.name())) + ", " + arrival;
            Row verdict = warehouse.queryOne("call ops.%s_refusal(%s, %s)".formatted(feed, own, earlier));
            verdict.optionalText(verdict.columns().get(0)).ifPresent(cause -> {
                throw refusal(
                        file, "doubtful-snapshot", cause, "export it again. If it is the whole table, pass --force.");
            });
            earlier = own;
        }
    }

    private static String literal(Row row, String column) {
        return row.optionalText(column).map(Quoting::literal).orElse("null");
    }

    private static RefusedFileException refusal(OutgoingFile file, String id, String cause, String next) {
        return new RefusedFileException(file.checked().path().toString(), id, cause, next);
    }
}
