package dev.firn.warehouse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** A whole result, which has its column labels even when it has no rows. */
public record Rows(List<String> columns, List<Row> rows) {
    public static Rows read(ResultSet result) throws SQLException {
        ResultSetMetaData metadata = result.getMetaData();
        List<String> labels = new ArrayList<>();
        List<String> types = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            labels.add(metadata.getColumnLabel(column));
            types.add(metadata.getColumnTypeName(column));
        }
        List<String> columns = List.copyOf(labels);
        List<Row> rows = new ArrayList<>();
        while (result.next()) {
            List<@Nullable Object> values = new ArrayList<>(columns.size());
            for (int index = 0; index < columns.size(); index++) {
                values.add(value(result, index + 1, types.get(index)));
            }
            rows.add(new Row(columns, Collections.unmodifiableList(values)));
        }
        return new Rows(columns, Collections.unmodifiableList(rows));
    }

    private static @Nullable Object value(ResultSet result, int column, String type) throws SQLException {
        if (result.getObject(column) == null) {
            return null;
        }
        return switch (type) {
            case "NUMBER" -> result.getBigDecimal(column);
            case "DOUBLE" -> result.getDouble(column);
            case "BOOLEAN" -> result.getBoolean(column);
            case "DATE" -> result.getDate(column).toLocalDate();
            case "TIME" -> inUtc(result, column).toLocalTime();
            case "TIMESTAMPNTZ" -> inUtc(result, column);
            case "TIMESTAMPLTZ", "TIMESTAMPTZ" -> inUtc(result, column).atOffset(ZoneOffset.UTC);
            default -> result.getString(column);
        };
    }

    // Through a calendar, so that neither the JVM's zone nor the Julian dates of java.sql.Timestamp move the value.
    private static LocalDateTime inUtc(ResultSet result, int column) throws SQLException {
        Calendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        Timestamp timestamp = result.getTimestamp(column, utc);
        utc.setTime(timestamp);
        return LocalDateTime.of(
                utc.get(Calendar.YEAR),
                utc.get(Calendar.MONTH) + 1,
                utc.get(Calendar.DAY_OF_MONTH),
                utc.get(Calendar.HOUR_OF_DAY),
                utc.get(Calendar.MINUTE),
                utc.get(Calendar.SECOND),
                timestamp.getNanos());
    }
}
