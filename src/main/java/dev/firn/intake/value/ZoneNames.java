package dev.firn.intake.value;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The offset that a name after a time stands for. */
final class ZoneNames {
    private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("z", Locale.US);

    /** By hours from UTC, abbreviations with one meaning. CST, IST, BST and AST each have several. */
    private static final Map<Integer, List<String>> FIXED = Map.ofEntries(
            Map.entry(-10, List.of("HST")),
            Map.entry(-9, List.of("AKST")),
            Map.entry(-8, List.of("PST", "AKDT")),
            Map.entry(-7, List.of("PDT", "MST")),
            Map.entry(-6, List.of("MDT")),
            Map.entry(-5, List.of("CDT", "EST")),
            Map.entry(-4, List.of("EDT")),
            Map.entry(0, List.of("WET")),
            Map.entry(1, List.of("WEST", "CET", "MEZ")),
            Map.entry(2, List.of("CEST", "MESZ", "EET", "SAST")),
            Map.entry(3, List.of("EEST", "MSK")),
            Map.entry(8, List.of("AWST", "HKT", "SGT")),
            Map.entry(9, List.of("JST", "KST")),
            Map.entry(10, List.of("AEST")),
            Map.entry(11, List.of("AEDT")),
            Map.entry(12, List.of("NZST")),
            Map.entry(13, List.of("NZDT")));

    private static final Set<String> REGIONS = ZoneId.getAvailableZoneIds();

    private ZoneNames() {}

    /** Empty for a name that is unknown, or that has several meanings and is not the declared zone's. */
    static List<ZoneOffset> offsets(String name, LocalDateTime local, ZoneId declared) {
        if (name.contains("/")) {
            return REGIONS.contains(name) ? ZoneId.of(name).getRules().getValidOffsets(local) : List.of();
        }
        List<ZoneOffset> own = declared.getRules().getValidOffsets(local).stream()
                .filter(offset -> ABBREVIATION
                        .format(local.toInstant(offset).atZone(declared))
                        .equals(name))
                .toList();
        return !own.isEmpty()
                ? own
                : FIXED.entrySet().stream()
                        .filter(hours -> hours.getValue().contains(name))
                        .map(hours -> ZoneOffset.ofHours(hours.getKey()))
                        .toList();
    }
}
