package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Access;
import dev.firn.local.session.Grants;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which privileges each type of object has. See https://docs.snowflake.com/en/sql-reference/sql/grant-privilege */
final class Privileges {
    private static final String POLICIES = "AGGREGATION POLICY,AUTHENTICATION POLICY,JOIN POLICY,MASKING POLICY,"
            + "PACKAGES POLICY,PASSWORD POLICY,PRIVACY POLICY,PROJECTION POLICY,ROW ACCESS POLICY,SESSION POLICY,"
            + "STORAGE LIFECYCLE POLICY";
    private static final String OF_TABLES = "SELECT,INSERT,UPDATE,DELETE,TRUNCATE,REFERENCES,REBUILD";
    private static final Map<String, List<String>> BY_TYPE = new HashMap<>();

    static {
        add("ACCOUNT", "CREATE ", """
                ACCOUNT,APPLICATION,APPLICATION PACKAGE,COMPUTE POOL,DATABASE,EXTERNAL VOLUME,FAILOVER GROUP,\
                INTEGRATION,LISTING,NETWORK POLICY,ORGANIZATION LISTING,ORGANIZATION PROFILE,REPLICATION GROUP,ROLE,\
                SHARE,USER,WAREHOUSE""");
        add("ACCOUNT", "APPLY ", POLICIES + ",CONTACT,TAG");
        add("ACCOUNT", "EXECUTE ", "ALERT,DATA METRIC FUNCTION,MANAGED ALERT,MANAGED TASK,TASK");
        add("ACCOUNT", "MANAGE ", """
                ACCOUNT SUPPORT CASES,EVENT SHARING,GRANTS,LISTING AUTO FULFILLMENT,ORGANIZATION SUPPORT CASES,\
                SHARE TARGET,USER SUPPORT CASES,VISIBILITY,WAREHOUSES""");
        add("ACCOUNT", "MODIFY ", "LOG LEVEL,TRACE LEVEL,SESSION LOG LEVEL,SESSION TRACE LEVEL");
        add("ACCOUNT", "", """
                ATTACH POLICY,AUDIT,BIND SERVICE ENDPOINT,IMPORT SHARE,IMPORT ORGANIZATION LISTING,MONITOR,\
                MONITOR EXECUTION,MONITOR SECURITY,MONITOR USAGE,OVERRIDE SHARE RESTRICTIONS,\
                PURCHASE DATA EXCHANGE LISTING,READ SESSION,RESOLVE ALL,USE AI FUNCTIONS""");
        add("DATABASE", "", "USAGE,MODIFY,MONITOR,APPLYBUDGET,CREATE SCHEMA,CREATE DATABASE ROLE");
        add("SCHEMA", "", "USAGE,MODIFY,MONITOR,APPLYBUDGET,ADD SEARCH OPTIMIZATION");
        add("SCHEMA", "CREATE ", POLICIES + """
                ,AGENT,ALERT,CONTACT,CORTEX SEARCH SERVICE,DATA METRIC FUNCTION,DATASET,DBT PROJECT,DYNAMIC TABLE,\
                EVENT TABLE,EXTERNAL TABLE,FILE FORMAT,FUNCTION,GIT REPOSITORY,HYBRID TABLE,ICEBERG TABLE,\
                IMAGE REPOSITORY,INTERACTIVE TABLE,MATERIALIZED VIEW,MODEL,NETWORK RULE,NOTEBOOK,PIPE,PROCEDURE,SECRET,\
                SEMANTIC VIEW,SEQUENCE,SERVICE,SNAPSHOT,STAGE,STREAM,STREAMLIT,TABLE,TAG,TASK,TEMPORARY TABLE,TYPE,VIEW,WORKSPACE""");
        add("WAREHOUSE", "", "USAGE,MODIFY,MONITOR,OPERATE,APPLYBUDGET");
        add("RESOURCE MONITOR", "", "MODIFY,MONITOR");
        add("USER", "", "MONITOR,IMPERSONATE,MODIFY PROGRAMMATIC AUTHENTICATION METHODS");
        add("INTEGRATION,STORAGE INTEGRATION", "", "USAGE,USE_ANY_ROLE");
        add("MASKING POLICY,ROW ACCESS POLICY,NETWORK POLICY", "", "APPLY");
        add("TAG", "", "APPLY,READ");
        add("TABLE,ICEBERG TABLE,EVENT TABLE", "", OF_TABLES + ",APPLYBUDGET,EVOLVE SCHEMA,SELECT ERROR TABLE");
        add("VIEW", "", OF_TABLES);
        add("MATERIALIZED VIEW,EXTERNAL TABLE,SEMANTIC VIEW", "", "SELECT,REFERENCES");
        add("DYNAMIC TABLE", "", "SELECT,MONITOR,OPERATE");
        add("STREAM", "", "SELECT");
        add("STAGE", "", "USAGE,READ,WRITE");
        add("TASK,PIPE,ALERT", "", "MONITOR,OPERATE,APPLYBUDGET");
        add("SECRET", "", "USAGE,READ");
        add("ROLE,DATABASE ROLE,FILE FORMAT,FUNCTION,PROCEDURE,SEQUENCE,STREAMLIT,MODEL,NETWORK RULE", "", "USAGE");
    }

    private Privileges() {}

    /** What ALL stands for on a type of object, which must be a known one. */
    static List<String> of(String type) {
        List<String> privileges = BY_TYPE.get(type);
        if (privileges == null) {
            throw EngineException.unsupported("grants on objects of the type " + type + " (check its spelling)");
        }
        return privileges;
    }

    static boolean isAll(String privilege) {
        return privilege.matches("ALL( PRIVILEGES)?");
    }

    /** Whether the privilege means anything on this object. A stage takes USAGE if external, else READ and WRITE. */
    static boolean suits(String privilege, Entry entry) {
        return entry.kind() != ObjectKind.STAGE
                || privilege.equals(Access.OWNERSHIP)
                || privilege.equals("USAGE") == entry.options().has("URL");
    }

    /** Refuses a privilege that no type has and, if {@code strictly}, one that this type lacks. */
    static void check(String privilege, String type, boolean strictly) {
        if (isAll(privilege)
                || of(type).contains(privilege)
                || (privilege.equals(Access.OWNERSHIP) && !type.equals(Grants.ACCOUNT))
                || (privilege.equals(Access.MANAGE_GRANTS) && type.matches("DATABASE|SCHEMA"))
                || (privilege.matches("IMPORTED PRIVILEGES|REFERENCE_USAGE") && type.equals("DATABASE"))) {
            return;
        }
        if (!privilege.matches("OWNERSHIP|IMPORTED PRIVILEGES")
                && BY_TYPE.values().stream().noneMatch(known -> known.contains(privilege))) {
            throw EngineException.unsupported("the privilege " + privilege + " (check its spelling)");
        }
        if (strictly) {
            throw invalid(privilege, type);
        }
    }

    static EngineException invalid(String privilege, String type) {
        return EngineException.compilation(
                3008, "42601", "Invalid object type '" + type + "' for privilege '" + privilege + "'.");
    }

    private static void add(String types, String prefix, String privileges) {
        for (String type : types.split(",", -1)) {
            for (String privilege : privileges.split(",", -1)) {
                BY_TYPE.computeIfAbsent(type, key -> new ArrayList<>()).add(prefix + privilege);
            }
        }
    }
}
