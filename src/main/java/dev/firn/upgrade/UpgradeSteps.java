package dev.firn.upgrade;

import java.lang.module.ModuleDescriptor.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the changelog asks of someone who comes from a release. */
public final class UpgradeSteps {
    private static final Pattern RELEASE = Pattern.compile("(?ms)^## (\\d\\S*)[^\n]*\n(.*?)(?=^## |\\z)");
    private static final Pattern STEPS = Pattern.compile("(?ms)^### What you must do\n(.*?)(?=^### |\\z)");

    private UpgradeSteps() {}

    /** Those of each later release, the oldest first. */
    public static List<String> since(String version, String changelog) {
        List<String> sections = new ArrayList<>();
        Matcher release = RELEASE.matcher(changelog);
        while (release.find()) {
            Matcher steps = STEPS.matcher(release.group(2));
            if (Version.parse(release.group(1)).compareTo(Version.parse(version)) > 0 && steps.find()) {
                sections.add(
                        0,
                        "## What you must do for %s\n\n%s"
                                .formatted(release.group(1), steps.group(1).strip()));
            }
        }
        return sections;
    }
}
