package dev.firn.local.account;

import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.sql.ComputeSizes;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A warehouse's options, and which go together. See https://docs.snowflake.com/en/sql-reference/sql/create-warehouse */
final class WarehouseRules {
    private static final String CONSTRAINT = "RESOURCE_CONSTRAINT";

    /** The sizes that each resource constraint comes in. */
    private static final Map<String, String> SIZES = Map.of(
            "STANDARD_GEN_1", ComputeSizes.between("XSMALL", "X6LARGE"),
            "STANDARD_GEN_2", ComputeSizes.between("XSMALL", "X4LARGE"),
            "MEMORY_1X", ComputeSizes.between("XSMALL", "X4LARGE"),
            "MEMORY_1X_X86", ComputeSizes.between("XSMALL", "X4LARGE"),
            "MEMORY_16X", ComputeSizes.between("MEDIUM", "X6LARGE"),
            "MEMORY_16X_X86", ComputeSizes.between("MEDIUM", "X4LARGE"),
            "MEMORY_64X", ComputeSizes.between("LARGE", "X4LARGE"),
            "MEMORY_64X_X86", ComputeSizes.between("LARGE", "X4LARGE"));

    static final OptionRules OPTIONS = OptionRules.of(ObjectKind.WAREHOUSE)
            .words("WAREHOUSE_SIZE", ComputeSizes.between("XSMALL", "X6LARGE"))
            .words("WAREHOUSE_TYPE", "STANDARD|SNOWPARK-OPTIMIZED")
            .words("SCALING_POLICY", "STANDARD|ECONOMY")
            .words(CONSTRAINT, String.join("|", SIZES.keySet()))
            .rule("GENERATION", value -> value.quoted() && value.text().matches("[12]"))
            .flags("AUTO_RESUME INITIALLY_SUSPENDED ENABLE_QUERY_ACCELERATION WAIT_FOR_COMPLETION")
            .words("AUTO_SUSPEND", "NULL|[0-9]{1,9}")
            .numbers("STATEMENT_TIMEOUT_IN_SECONDS STATEMENT_QUEUED_TIMEOUT_IN_SECONDS", 0, 604_800)
            .numbers("QUERY_ACCELERATION_MAX_SCALE_FACTOR", 0, 100)
            .numbers("MIN_CLUSTER_COUNT MAX_CLUSTER_COUNT MAX_CONCURRENCY_LEVEL", 1, 300)
            .texts("RESOURCE_MONITOR")
            .fixed("INITIALLY_SUSPENDED")
            .refusing(
                    options -> options.has("GENERATION") && isForSnowpark(options),
                    "GENERATION is only for standard warehouses.")
            .refusing(
                    options -> options.has("GENERATION")
                            && options.has(CONSTRAINT)
                            && !generation(options).equals(options.word(CONSTRAINT)),
                    "GENERATION and RESOURCE_CONSTRAINT must agree.")
            .refusing(
                    options -> options.has("WAIT_FOR_COMPLETION") && !options.has("WAREHOUSE_SIZE"),
                    "WAIT_FOR_COMPLETION needs WAREHOUSE_SIZE in the same statement.");

    private WarehouseRules() {}

    /** Checks all the options that a warehouse has after a statement. */
    static void check(Options options) {
        if (options.number("MIN_CLUSTER_COUNT", 1) > options.number("MAX_CLUSTER_COUNT", 1)) {
            throw Errors.refused("MIN_CLUSTER_COUNT cannot be above MAX_CLUSTER_COUNT.");
        }
        // The default generation depends on the account, so no size is ruled out without one.
        String constraint = isForSnowpark(options)
                ? options.word(CONSTRAINT)
                        .filter(given -> given.startsWith("MEMORY"))
                        .orElse("MEMORY_16X")
                : generation(options).or(() -> options.word(CONSTRAINT)).orElse("STANDARD_GEN_1");
        options.word("WAREHOUSE_SIZE")
                .filter(size -> !size.matches(SIZES.getOrDefault(constraint, "")))
                .ifPresent(size -> {
                    throw Errors.refused("A warehouse with " + constraint + " does not come in the size " + size + ".");
                });
    }

    static @Nullable Long autoSuspend(Options options) {
        String seconds = options.word("AUTO_SUSPEND").orElse("600");
        return seconds.equals("NULL") ? null : Long.valueOf(seconds);
    }

    private static boolean isForSnowpark(Options options) {
        return options.word("WAREHOUSE_TYPE").orElse("").equals("SNOWPARK-OPTIMIZED");
    }

    private static Optional<String> generation(Options options) {
        return options.text("GENERATION").map(number -> "STANDARD_GEN_" + number);
    }
}
