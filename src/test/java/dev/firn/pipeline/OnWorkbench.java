package dev.firn.pipeline;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a freshly deployed pipeline of its own. */
abstract class OnWorkbench {
    static final String RULES = "migrations/repeatable/3_rules/R__200_parsed_orders.sql";
    static final String MERGE = "migrations/repeatable/4_merge/R__300_merge_order_files.sql";

    Workbench bench;

    @BeforeEach
    void deploy(@TempDir Path folder) {
        bench = new Workbench(folder);
    }

    @AfterEach
    void disconnect() {
        bench.close();
    }

    /** One line for {@link Workbench#loadOrders}: a paid order of customer A, with no version. */
    static String order(int id) {
        return id + ",A,TENT,2026-03-01,paid,10.00,,\n";
    }
}
