package dev.firn.local.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A local Snowflake account. Safe for use by many threads, each with its own session. */
public interface Engine extends AutoCloseable {
    /** The release of Snowflake that clients are told they have reached. */
    String VERSION = "9.0.0";
    /**
     * What a client asks for when it signs in. Names are as written in SQL.
     *
     * @param provision create the database and the warehouse if they are missing, as an administrator would have
     * @param bootstrap an administrator's script that sets an empty account up instead, after which privileges are
     *     enforced for every login but one that asks for provision and brings no script
     * @param parameters session parameters, such as TIMEZONE; those that only concern the client are passed over
     */
    record Login(
            String user,
            @Nullable String role,
            @Nullable String database,
            @Nullable String schema,
            @Nullable String warehouse,
            boolean provision,
            @Nullable String bootstrap,
            Map<String, String> parameters) {}

    Session connect(Login login);

    /** Runs the schedules, pipes and target lags that have fallen due. Nothing fires unless someone calls this. */
    void tick();

    /** Lets task runs in flight end, rolls back open transactions and releases the files. */
    @Override
    void close();
}
