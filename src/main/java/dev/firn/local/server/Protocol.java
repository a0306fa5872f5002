package dev.firn.local.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What each of the driver's requests means, and who may make it. */
final class Protocol {
    static final String LOGIN = "/session/v1/login-request";

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Engine engine;
    private final Uploads uploads;
    private final Executor executor;
    private final Consumer<SignIn> observer;
    private final String secret = randomToken();
    private final Map<String, Conversation> conversations = new ConcurrentHashMap<>();

    Protocol(Engine engine, Path stateFolder, Executor executor, Consumer<SignIn> observer) {
        this.engine = engine;
        this.uploads = new Uploads(stateFolder.resolve("uploads"));
        this.executor = executor;
        this.observer = observer;
    }

    String secret() {
        return secret;
    }

    boolean knows(String token) {
        return conversations.containsKey(token);
    }

    WireJson answer(String path, Map<String, String> query, String token, WireJson body) {
        if (path.equals(LOGIN)) {
            return signIn(query, body.object("data"));
        }
        Conversation conversation = conversations.get(token);
        if (conversation == null) {
            throw EngineException.sessionGone();
        }
        conversation.heard();
        if (path.startsWith("/queries/") && path.endsWith("/result")) {
            return conversation.await(path.split("/", -1)[2]);
        }
        return switch (path) {
            case "/queries/v1/query-request" ->
                conversation.submit(query.getOrDefault("requestId", randomToken()), body, executor);
            case "/session" -> end(token, true);
            case "/session/heartbeat", "/telemetry/send" -> Replies.success(null);
            case "/queries/v1/abort-request" -> {
                conversation.cancel(body.text("requestId"));
                yield Replies.success(null);
            }
            default -> throw EngineException.unsupported("the request " + path);
        };
    }

    /** Rolls back for clients that went away without a word, and publishes the files that have arrived. */
    void tidy(Duration blockingLimit) throws IOException {
        var unused = endEach(Conversation::isAbandoned);
        conversations.values().forEach(conversation -> conversation.abortIfBlockingAndSilent(blockingLimit));
        uploads.publishComplete();
    }

    void endAll() {
        endEach(conversation -> true).join();
    }

    /** Side by side, since a session ends only after its statement, which may be waiting for another session. */
    private CompletableFuture<Void> endEach(Predicate<Conversation> chosen) {
        return CompletableFuture.allOf(conversations.entrySet().stream()
                .filter(entry -> chosen.test(entry.getValue()))
                .map(entry -> CompletableFuture.runAsync(() -> end(entry.getKey(), false), executor))
                .toArray(CompletableFuture<?>[]::new));
    }

    private WireJson end(String token, boolean graceful) {
        Conversation conversation = conversations.remove(token);
        if (conversation != null) {
            conversation.close(graceful);
        }
        return Replies.success(null);
    }

    private WireJson signIn(Map<String, String> query, WireJson data) {
        Map<String, String> parameters = new TreeMap<>();
        WireJson given = data.object("SESSION_PARAMETERS");
        given.names().forEach(name -> parameters.put(name.toUpperCase(Locale.ROOT), given.text(name)));
        if (!isSecret(parameters.remove(Endpoint.SECRET)) && !isSecret(data.text("PASSWORD"))) {
            throw new EngineException(390_100, "08004", "Incorrect username or password was specified.");
        }
        boolean provision = Boolean.parseBoolean(parameters.remove(Endpoint.PROVISION));
        String bootstrap = parameters.remove(Endpoint.BOOTSTRAP);
        ProcessHandle client = process(parameters.remove(Endpoint.CLIENT_PROCESS));
        String user = data.text("LOGIN_NAME").isEmpty() ? "FIRN" : data.text("LOGIN_NAME");
        SignIn signIn = new SignIn(user, data.text("AUTHENTICATOR"), data.text("TOKEN"), parameters);
        observer.accept(signIn);
        Session session = engine.connect(new Engine.Login(
                user,
                query.get("roleName"),
                query.get("databaseName"),
                query.get("schemaName"),
                query.get("warehouse"),
                provision,
                bootstrap,
                parameters));
        String token = randomToken();
        conversations.put(token, new Conversation(session, signIn, uploads, client));
        return Replies.signedIn(token, session.id(), session.state(), parameters);
    }

    private boolean isSecret(@Nullable String offered) {
        return offered != null && MessageDigest.isEqual(secret.getBytes(UTF_8), offered.getBytes(UTF_8));
    }

    private static @Nullable ProcessHandle process(@Nullable String id) {
        return id != null && id.matches("[0-9]{1,18}")
                ? ProcessHandle.of(Long.parseLong(id)).orElse(null)
                : null;
    }

    private static String randomToken() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
