package dev.firn.intake;

import java.util.regex.Pattern;

/** Tells by its name whether a column is likely to be about a person. */
public final class PersonalNames {
    private static final String SURE = "e_?mail|phone|mobile|address|street|postcode|zip|birth|birthday|dob|iban|ip"
            + "|surname|(first|last|full|customer|contact|user|billing|shipping)_?name";

    /** Who bought, where it went, how they paid, and whatever anyone typed in. */
    private static final String POSSIBLE = "buyer|customer|recipient|payer|sender|contact|user|username|staff|employee"
            + "|bill(ing)?|(ship|post|deliver|dispatch)_to|company|city|town|county|province|postal|post_code|zipcode"
            + "|telephone|tel|fax|card|pan|bank|account|tax_(id|number|registration)|vat_(id|number)|tracking"
            + "|notes?|memo|comments?|messages?|instructions?|description|details|subject|reason|metadata|attributes"
            + "|personali[sz]ation|variations|(address|street)[0-9]|telefon|stra(ss|\u00df)e|plz|ort|adresse|anschrift"
            + "|vorname|nachname|kunde|nom|pr\u00e9nom|t\u00e9l\u00e9phone|nombre|direcci\u00f3n|tel\u00e9fono";

    private static final Pattern DESCRIBES = Pattern.compile("(^|_)(" + SURE + ")(_|$)");
    private static final Pattern MAY_DESCRIBE = Pattern.compile("(^|_)(" + SURE + "|" + POSSIBLE + ")(_|$)");
    private static final Pattern NAMES_A_THING =
            Pattern.compile("item|product|listing|discount|tax|sku|variant|channel");

    private PersonalNames() {}

    /** For a name in snake_case that plainly does. */
    public static boolean describesPerson(String name) {
        return DESCRIBES.matcher(name).find();
    }

    /** For any header. It errs towards yes. */
    public static boolean mayDescribePerson(String header) {
        String name = String.join("_", Text.words(header));
        return MAY_DESCRIBE.matcher(name).find()
                || (name.contains("name") && !NAMES_A_THING.matcher(name).find());
    }
}
