package dev.firn.feed;

import dev.firn.intake.Text;
import java.util.List;

/** A column of the sample, and what is proposed for it. */
record SampleColumn(String header, String name, KindGuess guess, List<String> cells) {
    ColumnKind kind() {
        return guess.kind();
    }

    boolean isComplete() {
        return cells.stream().noneMatch(Text::isAbsent);
    }

    DeclaredColumn declared() {
        return DeclaredColumn.of(name, guess.kind(), guess.scale());
    }
}
