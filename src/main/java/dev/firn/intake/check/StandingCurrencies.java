package dev.firn.intake.check;

import java.util.List;

/**
 * The currencies that a feed already holds.
 *
 * @param isSetting whether the project names its one currency. The warehouse then rejects rows in any other
 */
public record StandingCurrencies(List<String> codes, boolean isSetting) {
    public static final StandingCurrencies NONE = new StandingCurrencies(List.of(), false);
}
