package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Options;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The options of a file format, with Snowflake's defaults. NONE is the empty string.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-file-format">CREATE FILE FORMAT</a>
 */
record StagedFormat(Options options) {
    static final OptionRules RULES = new OptionRules("a file format")
            .texts("COMMENT FIELD_DELIMITER RECORD_DELIMITER FILE_EXTENSION ENCODING")
            .texts("DATE_FORMAT TIME_FORMAT TIMESTAMP_FORMAT")
            .rule(
                    "ESCAPE ESCAPE_UNENCLOSED_FIELD",
                    value -> characters(value.text()).matches("\\p{ASCII}?"))
            .rule(
                    "FIELD_OPTIONALLY_ENCLOSED_BY",
                    value -> characters(value.text()).matches("['\"]?"))
            .rule(
                    "NULL_IF",
                    value -> value.nested().isEmpty()
                            && (value.quoted() || value.text().isEmpty()))
            .words("TYPE", "CSV|JSON|AVRO|ORC|PARQUET|XML")
            .flags("ENABLE_OCTAL ALLOW_DUPLICATE STRIP_OUTER_ARRAY STRIP_NULL_VALUES IGNORE_UTF8_ERRORS VALIDATE_UTF8")
            .flags("SNAPPY_COMPRESSION BINARY_AS_TEXT USE_LOGICAL_TYPE USE_VECTORIZED_SCANNER")
            .flags("PRESERVE_SPACE STRIP_OUTER_ELEMENT DISABLE_SNOWFLAKE_DATA DISABLE_AUTO_CONVERT")
            .words("COMPRESSION", "SNAPPY|LZO|AUTO|GZIP|BZ2|BROTLI|ZSTD|DEFLATE|RAW_DEFLATE|NONE")
            .words("BINARY_FORMAT", "HEX|BASE64|UTF-?8")
            .numbers("SKIP_HEADER", 0, Integer.MAX_VALUE)
            .flags("PARSE_HEADER SKIP_BLANK_LINES TRIM_SPACE MULTI_LINE ERROR_ON_COLUMN_COUNT_MISMATCH")
            .flags("REPLACE_INVALID_CHARACTERS EMPTY_FIELD_AS_NULL SKIP_BYTE_ORDER_MARK")
            .unsetting();

    private static final int MAX_DELIMITER = 20;

    /** The options that only one type takes. */
    private static final Map<String, String> PARTICULAR = Map.of(
            "CSV",
            ".*_DELIMITER|ESCAPE.*|FIELD_OPTIONALLY_ENCLOSED_BY|(SKIP|PARSE)_HEADER|SKIP_BLANK_LINES|ERROR_ON_.*|EMPTY_FIELD_AS_NULL|ENCODING",
            "JSON",
            "ENABLE_OCTAL|ALLOW_DUPLICATE|STRIP_OUTER_ARRAY|STRIP_NULL_VALUES",
            "PARQUET",
            "SNAPPY_COMPRESSION|BINARY_AS_TEXT|USE_.*",
            "XML",
            "PRESERVE_SPACE|STRIP_OUTER_ELEMENT|DISABLE_.*");

    /** Checks the options one by one and against each other. */
    static StagedFormat of(Options options) {
        RULES.check(options);
        StagedFormat format = new StagedFormat(options);
        format.charset();
        for (String option : options.values().keySet()) {
            if (PARTICULAR.entrySet().stream()
                    .anyMatch(own -> !own.getKey().equals(format.type()) && option.matches(own.getValue()))) {
                throw Errors.refused("Option " + option + " is not valid for file format type " + format.type() + ".");
            }
        }
        if (!format.compression().matches("AUTO|NONE")
                && format.compression().matches("SNAPPY|LZO") != format.type().equals("PARQUET")) {
            throw OptionRules.invalid("COMPRESSION", format.compression());
        }
        if (format.parsesHeader() && format.skippedLines() > 0) {
            throw Errors.refused("Invalid file format \"PARSE_HEADER\" is not allowed together with \"SKIP_HEADER\".");
        }
        String field = format.fieldDelimiter();
        String record = format.recordDelimiter();

        if (field.length() > MAX_DELIMITER
                || (!field.isEmpty() && !record.isEmpty() && (field.contains(record) || record.contains(field)))) {
            throw OptionRules.invalid("FIELD_DELIMITER", field);
        }
        if (record.length() > MAX_DELIMITER) {
            throw OptionRules.invalid("RECORD_DELIMITER", record);
        }
        return format;
    }

    /** A format that the engine only records is refused when a file is read or written in it. */
    StagedFormat modelled() {
        if (type().matches("AVRO|ORC|XML")) {
            throw EngineException.unsupported(type() + " files");
        }
        if (!compression().matches("AUTO|GZIP|SNAPPY|NONE")) {
            throw EngineException.unsupported(compression() + " compression");
        }
        if (recordDelimiter().isEmpty() || options.flag("ENABLE_OCTAL", false)) {
            throw EngineException.unsupported(recordDelimiter().isEmpty() ? "RECORD_DELIMITER = NONE" : "ENABLE_OCTAL");
        }
        return this;
    }

    String type() {
        return options.word("TYPE").orElse("CSV");
    }

    /** Whether a record is one semi-structured value, rather than fields of text. */
    boolean holdsDocuments() {
        return !type().equals("CSV");
    }

    String fieldDelimiter() {
        return characters("FIELD_DELIMITER", ",");
    }

    /** A line feed also stands for CR LF. */
    String recordDelimiter() {
        return characters("RECORD_DELIMITER", "\n");
    }

    String enclosure() {
        return characters("FIELD_OPTIONALLY_ENCLOSED_BY", "");
    }

    String enclosedEscape() {
        return characters("ESCAPE", "");
    }

    String unenclosedEscape() {
        return characters("ESCAPE_UNENCLOSED_FIELD", "\\");
    }

    List<String> nullWords() {
        return options.value("NULL_IF")
                .map(value -> value.quoted() ? List.of(value) : value.items())
                .map(items -> items.stream().map(Options.Value::text).toList())
                .orElse(holdsDocuments() ? List.of() : List.of("\\N"));
    }

    long skippedLines() {
        return options.number("SKIP_HEADER", 0);
    }

    boolean parsesHeader() {
        return options.flag("PARSE_HEADER", false);
    }

    boolean checksColumnCount() {
        return options.flag("ERROR_ON_COLUMN_COUNT_MISMATCH", true);
    }

    boolean emptyIsNull() {
        return options.flag("EMPTY_FIELD_AS_NULL", true);
    }

    String compression() {
        return options.word("COMPRESSION").orElse("AUTO");
    }

    /** The DATE_FORMAT, TIME_FORMAT or TIMESTAMP_FORMAT that applies to a type, unless it is AUTO. */
    Optional<String> pattern(DataType type) {
        boolean applies = type.timestamp() || type.is(DataType.Kind.DATE) || type.is(DataType.Kind.TIME);
        return options.text((type.timestamp() ? "TIMESTAMP" : type.kind()) + "_FORMAT")
                .filter(pattern -> applies && !pattern.equalsIgnoreCase("AUTO"));
    }

    Charset charset() {
        String name = options.word("ENCODING").orElse("UTF8").replaceAll("[-_]", "");
        String standard = name.replaceFirst("^UTF", "UTF-")
                .replaceFirst("^ISO8859", "ISO-8859-")
                .replaceFirst("^ISO2022", "ISO-2022-")
                .replaceFirst("^(WINDOWS|EUC|KOI8)", "$1-")
                .replace("SHIFTJIS", "Shift_JIS");
        if (!name.matches("(UTF|ISO|WINDOWS|EUC|KOI8|SHIFTJIS|BIG5|GB18030|IBM)[A-Z0-9]*")
                || !Charset.isSupported(standard)) {
            throw OptionRules.invalid("ENCODING", name);
        }
        return Charset.forName(standard);
    }

    private String characters(String option, String otherwise) {
        return options.text(option).map(StagedFormat::characters).orElse(otherwise);
    }

    private static String characters(String text) {
        if (text.matches("0[xX][0-7][0-9a-fA-F]")) {
            return Character.toString(Integer.parseInt(text.substring(2), 16));
        }
        return text.equalsIgnoreCase("NONE") ? "" : text;
    }
}
