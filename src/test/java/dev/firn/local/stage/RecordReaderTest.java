package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Create;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordReaderTest {
    private static final String QUOTED = "field_optionally_enclosed_by = '\"' escape_unenclosed_field = none";
    private static final List<String> PARTS =
            List.of("a", "1", " ", ",", ";", "\"", "\\", "\n", "\r\n", "é", "€", "😀");

    @Test
    void readsWhatAnotherLibraryWroteAcrossManyWindows() throws IOException {
        Random random = new Random(7);
        for (char delimiter : new char[] {',', ';', '\t'}) {
            List<List<String>> records = IntStream.range(0, 9000)
                    .mapToObj(row -> List.of(text(random), text(random), text(random)))
                    .toList();
            StringWriter file = new StringWriter();
            try (CsvWriter writer = CsvWriter.builder()
                    .fieldSeparator(delimiter)
                    .lineDelimiter(delimiter == ',' ? LineDelimiter.LF : LineDelimiter.CRLF)
                    .build(file)) {
                records.forEach(writer::writeRecord);
            }
            String options = QUOTED + " field_delimiter = '" + delimiter + "'";
            assertThat(read(bytes(file.toString(), UTF_8), options)).isEqualTo(records);
            assertThat(read(new AsUtf8(bytes(file.toString(), UTF_16LE), UTF_16LE), options))
                    .isEqualTo(records);
        }
    }

    @Test
    void acceptsExactlyTheUtf8ThatJavaDoes() throws IOException {
        Random random = new Random(11);
        int[] edges = {0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xE1, 0xED, 0xF0, 0xF4, 0xF5};
        byte[] file = new byte[5 * 30_000];
        for (int index = 0; index < file.length; index++) {
            file[index] = (byte) (index % 5 == 4 ? '\n' : edges[random.nextInt(edges.length)]);
        }
        RecordReader reader = new RecordReader(new ByteArrayInputStream(file), format(""));
        for (int start = 0; start < file.length; start += 5) {
            assertThat(reader.next()).isTrue();
            assertThat(reader.fault() == null).as("at %d", start).isEqualTo(isUtf8(ByteBuffer.wrap(file, start, 4)));
        }
    }

    @Test
    void randomBytesAlwaysComeToAnEnd() throws IOException {
        Random random = new Random(3);
        List<String> formats = List.of(
                "",
                QUOTED + " multi_line = false trim_space = true",
                "field_optionally_enclosed_by = '\"' escape = '\\\\' field_delimiter = '€' record_delimiter = ';;'");
        for (int round = 0; round < 300; round++) {
            byte[] file = (text(random) + text(random) + text(random)).getBytes(UTF_8);
            RecordReader reader = new RecordReader(
                    new ByteArrayInputStream(file, 0, random.nextInt(file.length + 1)), format(formats.get(round % 3)));
            while (reader.next()) {
                assertThat(reader.number()).isLessThanOrEqualTo(file.length);
                assertThat(isUtf8(standard(reader.record()))).isTrue();
            }
        }
    }

    private static ByteBuffer standard(StandardRecord record) {
        ByteBuffer buffer = ByteBuffer.allocate(record.length());
        record.writeTo(buffer, record.fields());
        return buffer.flip();
    }

    private static boolean isUtf8(ByteBuffer bytes) {
        try {
            UTF_8.newDecoder().decode(bytes);
            return true;
        } catch (CharacterCodingException invalid) {
            return false;
        }
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(9), 0, PARTS.size())
                .mapToObj(PARTS::get)
                .collect(Collectors.joining());
    }

    private static InputStream bytes(String text, Charset charset) {
        return new ByteArrayInputStream(text.getBytes(charset));
    }

    private static StagedFormat format(String options) {
        return StagedFormat.of(((Create) Parser.statement("create file format f " + options)).options());
    }

    private static List<List<String>> read(InputStream file, String options) throws IOException {
        RecordReader reader = new RecordReader(file, format(options));
        List<List<String>> records = new ArrayList<>();
        while (reader.next()) {
            assertThat(reader.fault()).isNull();
            records.add(IntStream.range(0, reader.record().fields())
                    .mapToObj(reader.record()::text)
                    .toList());
        }
        return records;
    }
}
