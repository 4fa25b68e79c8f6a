package io.ephio.cli;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;

/** Rows of text, aligned under a heading. */
final class Columns {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    Columns(String... heading) {
        widths = new int[heading.length];
        add(heading);
    }

    void add(String... cells) {
        rows.add(List.of(cells));
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], cells[i].length());
        }
    }

    List<String> lines() {
        return rows.stream().map(this::line).toList();
    }

    private String line(List<String> cells) {
        var line = new StringBuilder();
        for (int i = 0; i < cells.size(); i++) {
            line.append(Strings.padEnd(cells.get(i), widths[i] + 2, ' '));
        }
        return line.toString().stripTrailing();
    }
}
