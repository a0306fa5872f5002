package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Format;
import dev.firn.cli.print.FormatOption;
import dev.firn.erase.Eraser;
import dev.firn.erase.ErasureReport;
import dev.firn.erase.Person;
import dev.firn.intake.Text;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = "Remove a person from every table and staged file, and keep them out. Totals stay.",
        footer = {"  firn erase customer_id=C-02", "  firn erase customer_id=C-02 --yes"})
final class EraseCommand extends Subcommand {
    @Parameters(paramLabel = "COLUMN=VALUE", description = "A feed's person column, and the value as Silver shows it.")
    private String person = "";

    @Option(names = "--yes", description = "Do it, for good. Without this, only say what would be done.")
    private boolean isConfirmed;

    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    protected Exit run() {
        Person whom = Person.parse(person);
        Environment environment = environment();
        ErasureReport report;
        try (Warehouse warehouse = connect(environment)) {
            report = new Eraser(warehouse, environment, whom).erase(isConfirmed);
        }
        print(report, format.value() == Format.TABLE ? out() : err());
        return !isConfirmed || report.isComplete() ? Exit.OK : Exit.FINDING;
    }

    private void print(ErasureReport report, PrintWriter prose) {
        if (report.tables().isEmpty()) {
            prose.println("No table has that value in that column now. Letter case counts, except in an address.");
        }
        if (!report.tables().isEmpty() || format.value() != Format.TABLE) {
            format.print(
                    out(),
                    List.of("table", "rows_found", "rows_left"),
                    report.tables().stream()
                            .map(table -> List.of(table.table(), table.found(), table.left()))
                            .toList());
        }
        prose.printf(
                "%n%s %s.%n",
                isConfirmed ? "Removed" : "Would remove",
                Text.count(report.stagedFiles().size(), "staged file"));
        report.stagedFiles().forEach(file -> prose.println("  " + Text.printable(file)));
        if (report.isPastGone()) {
            prose.println("Old row versions and dropped objects have left the disk. Time Travel starts from now.");
        }
        prose.printf("%nBeyond Firn's reach:%n");
        report.beyondReach()
                .forEach(remnant -> prose.println("  " + remnant.place() + ": " + Text.printable(remnant.until())));
        prose.println();
        report.failures().forEach(failure -> prose.println(PipelineReports.oneLine(failure)));
        if (!isConfirmed) {
            prose.println("Nothing was changed. To erase, which cannot be undone, add --yes.");
            prose.println("In a local warehouse, that also ends Time Travel and UNDROP for all that came before.");
        } else if (report.isComplete()) {
            prose.println("Erased. Later files are emptied of this person as they arrive.");
        } else {
            prose.println(
                    "Not finished. Resume or mend what did not refresh, clear any table or read any stream of your own that has rows left, and run this again.");
        }
    }
}
