package dev.firn.local.server;

import java.util.Map;

/**
 * A sign-in that the server let through.
 *
 * @param authenticator such as SNOWFLAKE_JWT or WORKLOAD_IDENTITY; empty for a password
 * @param token the JWT or identity token, which is not verified: only the server's secret opens the door
 * @param parameters the session parameters, by upper-case name
 */
public record SignIn(String user, String authenticator, String token, Map<String, String> parameters) {}
