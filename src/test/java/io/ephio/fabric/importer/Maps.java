package io.ephio.fabric.importer;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.fabric.Fabric;
import io.ephio.input.BadInput;
import io.ephio.units.Rates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the readers share. */
abstract class Maps {
    @TempDir
    Path folder;

    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Fabric read(String text) {
        return MapFile.open(write("map", text)).fabric();
    }

    void refused(String text, String... parts) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(BadInput.class).hasMessageContainingAll(parts);
    }

    /** Such as {@code cn1 leaf1 100Gb/s}: the ends in order, then the speed unless it is assumed. */
    static List<String> cables(Fabric fabric) {
        return fabric.graph().edgeSet().stream()
                .map(cable -> String.join(
                                " ",
                                Stream.of(cable.from(), cable.to()).sorted().toList())
                        + (cable.assumed() ? "" : " " + Rates.formatBits(cable.bytesPerSecond())))
                .sorted()
                .toList();
    }
}
