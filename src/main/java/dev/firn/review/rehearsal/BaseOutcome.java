package dev.firn.review.rehearsal;

import dev.firn.failure.Failure;
import dev.firn.intake.RefusedFileException;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Samples.Sample;
import dev.firn.pipeline.Verification.CheckResult;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.MadeUpTrial.Played;
import dev.firn.review.setaside.FailedStatement;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.warehouse.WarehouseException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * What the base makes of all the rows if it is never upgraded. It is kept beside its warehouse, which need then not be
 * opened again.
 *
 * @param folder its closed warehouse
 * @param ran the tasks that ran without being run by hand
 * @param failing the tasks and dynamic tables that failed
 * @param offences by name, how many each failing check finds
 */
record BaseOutcome(
        Path folder,
        Played played,
        Set<Name> ran,
        Set<Name> failing,
        Map<String, Long> offences,
        List<String> notes,
        Contents contents,
        UnloadedFiles files,
        RoleViews views) {
    private static final String FILE = "outcome.json";

    /** Paths are relative to the folder, since that is copied. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addAbstractTypeMapping(Set.class, TreeSet.class)
                    .addKeyDeserializer(Name.class, new KeyDeserializer() {
                        @Override
                        public Name deserializeKey(String key, DeserializationContext context) {
                            return Name.parse(key);
                        }
                    })
                    .addSerializer(Path.class, new ValueSerializer<>() {
                        @Override
                        public void serialize(Path path, JsonGenerator out, SerializationContext context) {
                            out.writeString(((Path) context.getAttribute(FILE))
                                    .relativize(path)
                                    .toString());
                        }
                    })
                    .addDeserializer(Path.class, new ValueDeserializer<>() {
                        @Override
                        public Path deserialize(JsonParser in, DeserializationContext context) {
                            return ((Path) context.getAttribute(FILE)).resolve(in.getString());
                        }
                    }))
            .build();

    static BaseOutcome of(
            Sandbox sandbox, Path folder, Baseline baseline, List<Sample> files, MadeUpTrial trial, Throwaway scratch) {
        BaseBuild build = baseline.build;
        Schema schema = baseline.survey().arrangement().schema();
        List<String> notes = new ArrayList<>();
        Instant since = sandbox.warehouse().now();
        try {
            sandbox.load(files);
        } catch (RefusedFileException refused) {
            notes.add("The base refuses a file, so its side of the diff lacks those rows: " + refused.getMessage());
        }
        Played played = baseline.makesUpRows
                ? trial.play(sandbox.warehouse(), baseline.survey().inputs(), build.checkout.objects())
                : Played.NOTHING;
        played.refused()
                .forEach((table, error) -> notes.add(
                        "%s takes no made-up rows: %s".formatted(table.display(), FailedStatement.shortened(error))));
        List<RunReport.Step> failures = new ArrayList<>(played.failures());
        failures.addAll(sandbox.run());
        Map<String, Long> offences = build.hasOlderSchema() ? Map.of() : offences(sandbox);
        Set<Name> ran = IdleTasks.ran(sandbox.warehouse(), since);
        failures.addAll(IdleTasks.run(sandbox, schema, ran));
        return new BaseOutcome(
                folder,
                played,
                ran,
                failures.stream().map(RunReport.Step::name).collect(Collectors.toSet()),
                offences,
                notes,
                Contents.read(sandbox, build.checkout, build.assumed, build.start(), folder.resolve("rows")),
                UnloadedFiles.read(sandbox.warehouse(), build.checkout, build.start(), scratch.folder("files")),
                RoleViews.read(sandbox, schema, schema));
    }

    /** A base that cannot be verified excuses nothing, and the change may be what mends it. */
    private static Map<String, Long> offences(Sandbox sandbox) {
        try {
            return sandbox.verify().failures().stream()
                    .collect(Collectors.toMap(CheckResult::name, CheckResult::offences, Math::max));
        } catch (Failure refused) {
            if (refused instanceof WarehouseException failure) {
                failure.rethrowIfUnreachable();
            }
            return Map.of();
        }
    }

    void write() {
        JSON.writer().withAttribute(FILE, folder).writeValue(folder.resolve(FILE), this);
    }

    static BaseOutcome read(Path folder) {
        return JSON.readerFor(BaseOutcome.class).withAttribute(FILE, folder).readValue(folder.resolve(FILE));
    }
}
