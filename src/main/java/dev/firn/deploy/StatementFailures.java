package dev.firn.deploy;

import java.sql.Connection;
import java.sql.SQLException;

/** Decides what becomes of a migration's failed statement. It is for throwaway warehouses, and never for a real deploy. */
public interface StatementFailures {
    /** What to do about one. */
    enum Decision {
        RETRY,
        SKIP,
        FAIL
    }

    /** The script is the file name of the migration that began last, or empty before the first. */
    Decision decide(String script, String sql, SQLException failure, Connection connection) throws SQLException;
}
