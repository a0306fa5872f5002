package dev.firn.sqltest;

import dev.firn.sqltest.ProjectTests.TestResult;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Test results in the form that GitLab and other CI servers show. */
public final class JunitXml {
    private JunitXml() {}

    public static String render(List<TestResult> results) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "firn test");
            xml.writeAttribute("tests", String.valueOf(results.size()));
            xml.writeAttribute(
                    "failures",
                    String.valueOf(results.stream()
                            .filter(result -> result.failure().isPresent())
                            .count()));
            for (TestResult result : results) {
                write(result, xml);
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException impossible) {
            throw new IllegalStateException(impossible);
        }
        return text + "\n";
    }

    private static void write(TestResult result, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", "sqltest");
        xml.writeAttribute("name", legal(result.name()));
        xml.writeAttribute("file", legal(result.name()));
        xml.writeAttribute(
                "time", BigDecimal.valueOf(result.time().toMillis(), 3).toPlainString());
        if (result.failure().isPresent()) {
            String failure = legal(result.failure().get());
            xml.writeStartElement("failure");
            xml.writeAttribute("message", failure.lines().findFirst().orElse(""));
            xml.writeCharacters(failure);
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    /** XML has no way to write most control characters. */
    private static String legal(String text) {
        return text.replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}&&[^\n\t]]", "\uFFFD");
    }
}
