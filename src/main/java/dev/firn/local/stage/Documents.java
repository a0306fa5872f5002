package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.computed.JsonText;
import dev.firn.local.computed.Variants;
import dev.firn.local.session.Context;
import dev.firn.local.store.Duck;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Reads the records of a JSON or a Parquet file as semi-structured values. */
final class Documents {
    private static final int MAX_JSON_BYTES = 128 << 20;

    private final StagedFormat format;
    private final Sink sink;

    /** Takes each record in turn. */
    interface Sink {
        void accept(String stored, long line);

        void reject(String message, long line);
    }

    Documents(StagedFormat format, Sink sink) {
        this.format = format;
        this.sink = sink;
    }

    /** After a fault, reading goes on at the next line, as suits a file with a document on each. */
    void readJson(FileInStage file) throws IOException {
        String text;
        try (InputStream in = file.open(format)) {
            byte[] bytes = in.readNBytes(MAX_JSON_BYTES + 1);
            if (bytes.length > MAX_JSON_BYTES) {
                throw EngineException.limit("The local engine reads JSON files of up to " + (MAX_JSON_BYTES >> 20)
                        + " MB. Split " + file.url() + ".");
            }
            text = flag("REPLACE_INVALID_CHARACTERS") || flag("IGNORE_UTF8_ERRORS")
                    ? new String(bytes, StandardCharsets.UTF_8)
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString();
        } catch (CharacterCodingException invalid) {
            throw new UnreadableFileException("Error parsing JSON: invalid UTF-8 in '" + file.name() + "'");
        }
        JsonText json = new JsonText(text).allowingDuplicates(flag("ALLOW_DUPLICATE"));
        long line = 1;
        int start = 0;
        while (json.hasNext()) {
            line += text.substring(start, json.offset())
                    .chars()
                    .filter(character -> character == '\n')
                    .count();
            start = json.offset();
            try {
                Object value = json.next();
                if (!format.options().flag("MULTI_LINE", true)
                        && text.substring(start, json.offset()).contains("\n")) {
                    sink.reject("Error parsing JSON: a document spans lines, and MULTI_LINE is FALSE", line);
                } else {
                    for (Object record :
                            flag("STRIP_OUTER_ARRAY") && value instanceof List<?> items ? items : List.of(value)) {
                        sink.accept(Variants.write(cleaned(record)), line);
                    }
                }
                json.skipComma();
            } catch (EngineException fault) {
                if (fault.code() == EngineException.LIMIT) {
                    throw fault;
                }
                sink.reject(fault.getMessage().replaceFirst(", pos [0-9]+$", ""), line);
                json.resumeAfterLineOf(start);
            }
        }
    }

    /** DuckDB takes a name for a pattern, so it is given a copy under a plain one. */
    void readParquet(Context context, FileInStage file, Path copy) throws IOException {
        try (InputStream in = file.open(format)) {
            Files.copy(in, copy);
            context.transaction()
                    .query(
                            "select whole from read_parquet(" + Duck.literal(copy.toString())
                                    + ", hive_partitioning = false) as whole",
                            rows -> {
                                long count = 0;
                                while (rows.next()) {
                                    sink.accept(Variants.write(cleaned(value(rows.getObject(1)))), ++count);
                                }
                                return count;
                            });
        } catch (EngineException failure) {
            if (failure.code() == EngineException.LIMIT || failure.code() == EngineException.UNSUPPORTED) {
                throw failure;
            }
            throw new UnreadableFileException(
                    "Error parsing the parquet file: '" + file.name() + "' is damaged, or is no Parquet file");
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private Object value(@Nullable Object read) throws SQLException {
        if (read instanceof DuckDBStruct struct) {
            return members(struct.getMap());
        } else if (read instanceof Map<?, ?> map && flag("USE_VECTORIZED_SCANNER")) {
            return members(map);
        } else if (read instanceof java.sql.Array array) {
            List<Object> items = new ArrayList<>();
            for (Object item : (Object[]) array.getArray()) {
                items.add(value(item));
            }
            return items;
        } else if (read instanceof Double || read instanceof Float) {
            return ((Number) read).doubleValue();
        } else if (read instanceof Number) {
            return new BigDecimal(read.toString());
        } else if (read instanceof java.sql.Timestamp time) {
            return Variants.of(time.toLocalDateTime());
        } else if (read instanceof java.sql.Date date) {
            return Variants.of(date.toLocalDate());
        } else if (read instanceof java.sql.Blob blob) {
            byte[] bytes = blob.getBytes(1, (int) blob.length());
            return format.options().flag("BINARY_AS_TEXT", true) && !flag("USE_VECTORIZED_SCANNER")
                    ? new String(bytes, StandardCharsets.UTF_8)
                    : Variants.of(bytes);
        }
        return read == null ? Variants.Nothing.NULL : Variants.of(read);
    }

    /** Only the vectorized scanner shows a field that is null. */
    private Object members(Map<?, ?> read) throws SQLException {
        SortedMap<String, Object> members = new TreeMap<>();
        for (Map.Entry<?, ?> member : read.entrySet()) {
            if (member.getValue() != null || flag("USE_VECTORIZED_SCANNER")) {
                members.put(member.getKey().toString(), value(member.getValue()));
            }
        }
        return members;
    }

    private Object cleaned(Object value) {
        if (!flag("STRIP_NULL_VALUES")) {
            return value;
        }
        if (value instanceof Map<?, ?> members) {
            SortedMap<String, Object> kept = new TreeMap<>();
            members.forEach((key, member) -> {
                if (member != Variants.Nothing.NULL) {
                    kept.put(key.toString(), cleaned(member));
                }
            });
            return kept;
        }
        return value instanceof List<?> items
                ? items.stream()
                        .map(item -> item == Variants.Nothing.NULL ? Variants.Nothing.UNDEFINED : cleaned(item))
                        .toList()
                : value;
    }

    private boolean flag(String option) {
        return format.options().flag(option, false);
    }
}
