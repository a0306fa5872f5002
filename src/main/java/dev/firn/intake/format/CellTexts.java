package dev.firn.intake.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;

/** A workbook's cells as text. Only its format tells a date from a number, or says which currency an amount is in. */
final class CellTexts {
    /** All that a spreadsheet keeps of a number. Further digits are noise from binary fractions. */
    private static final MathContext KEPT_DIGITS = new MathContext(15);

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|(?i:general)");
    private static final Pattern CURRENCY =
            Pattern.compile("\\[\\$([^]-]+)[]-]|\" ?([A-Z]{3}|[A-Z]{0,2}\\p{Sc}) ?\"|(?<![\\[_])(\\p{Sc})");

    private final Map<String, CellStyle> styles = new HashMap<>();

    /** What a format shows. {@code zeros} is the width to which it pads a code such as 00123. */
    private record CellStyle(boolean date, boolean time, String currency, int zeros) {
        static CellStyle of(String format) {
            String codes = LITERALS.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
            boolean time = codes.contains("h") || codes.contains("s");
            Matcher sign = CURRENCY.matcher(format);
            return new CellStyle(
                    codes.contains("y") || codes.contains("d") || (codes.contains("m") && !time),
                    time,
                    sign.find() ? sign.group().replaceAll("^\\[\\$|[]\" -]", "") : "",
                    format.matches("0+") ? format.length() : 0);
        }
    }

    String of(Cell cell) {
        // A formula that was never calculated is no empty cell. One that gives "" is saved in just the same way.
        if (cell.getValue() == null
                && cell.getFormula() != null
                && !cell.getFormula().contains("\"\"")) {
            return "=" + cell.getFormula();
        }
        if (!(cell.getValue() instanceof BigDecimal stored)) {
            return Objects.toString(cell.getValue(), Objects.toString(cell.getRawValue(), ""));
        }
        CellStyle style = styles.computeIfAbsent(format(cell), CellStyle::of);
        if ((style.date || style.time) && stored.signum() >= 0) {
            LocalDateTime moment = cell.asDate();
            String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
            if (stored.compareTo(BigDecimal.ONE) < 0) {
                return clock;
            }
            boolean dayOnly = !style.time && moment.toLocalTime().equals(LocalTime.MIDNIGHT);
            return moment.toLocalDate() + (dayOnly ? "" : " " + clock);
        }
        BigDecimal number = stored.round(KEPT_DIGITS).stripTrailingZeros();
        // The exponent shows that the last digits of a long id are gone.
        if (Math.abs(number.precision() - number.scale()) > KEPT_DIGITS.getPrecision()) {
            return number.toString();
        }
        String digits = number.toPlainString();
        int padding = number.signum() < 0 || number.scale() > 0 ? 0 : Math.max(0, style.zeros - digits.length());
        return "0".repeat(padding) + digits + (style.currency.isEmpty() ? "" : " " + style.currency);
    }

    /** The library does not know the built-in date formats of East Asian editions. */
    private static String format(Cell cell) {
        if (cell.getDataFormatString() != null) {
            return cell.getDataFormatString();
        }
        int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
        return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "y" : "";
    }
}
