package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import java.util.stream.Stream;

/** A project whose tests write feeds, load files and read rows, as its user would. */
record FeedProject(ScratchRepository project) {
    String ok(String... arguments) {
        return project.ok(arguments);
    }

    String file(String name, String text) {
        project.write(name, text);
        return path(name);
    }

    String path(String name) {
        return project.root().resolve(name).toString();
    }

    /** The options are divided by spaces. */
    String add(String feed, String sample, String options) {
        return ok(words(options, "new", "feed", feed, "--from", sample));
    }

    String load(String feed, String file, String options) {
        return ok(words(options, "load", file, "--feed", feed));
    }

    String refused(String feed, String file) {
        Outcome outcome = project.firn("load", file, "--feed", feed);
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isEqualTo(2);
        return outcome.err();
    }

    String rows(String query) {
        return ok("sql", "--format", "csv", query).replaceFirst(".*\n", "").strip();
    }

    private static String[] words(String options, String... first) {
        return Stream.concat(Stream.of(first), Stream.of(options.split(" ", -1)).filter(word -> !word.isEmpty()))
                .toArray(String[]::new);
    }
}
