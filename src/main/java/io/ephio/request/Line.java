package io.ephio.request;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A line of text and its number, from 1. */
record Line(int number, String text) {
    static final CharMatcher BLANK = CharMatcher.anyOf(" \t");

    private static final Splitter LINES = Splitter.on(Pattern.compile("\r?\n"));

    /** Leaves out empty lines, which Slurm does not see. */
    static List<Line> split(String text) {
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String line : LINES.split(text)) {
            number++;
            if (!line.isEmpty()) {
                lines.add(new Line(number, line));
            }
        }
        return lines;
    }

    /**
     * Joins each line that ends in a backslash to the next, as Slurm does: without the next one's prefix, and without its
     * indent only if a blank stood before the backslash. The result has the number of its first line.
     */
    static List<Line> join(List<Line> lines) {
        List<Line> joined = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            Line first = lines.get(next++);
            Line part = first;
            var text = new StringBuilder();
            while (part.continues()) {
                text.append(part.withoutBackslash().text);
                part = next < lines.size() ? lines.get(next++).continuing(part) : new Line(part.number, "");
            }
            joined.add(new Line(first.number, text.append(part.text).toString()));
        }
        return joined;
    }

    boolean isDirective() {
        return text.startsWith(Grammar.PREFIX);
    }

    boolean continues() {
        return text.endsWith("\\");
    }

    Line withoutBackslash() {
        return new Line(number, text.substring(0, text.length() - 1));
    }

    private Line continuing(Line before) {
        String rest = isDirective() ? text.substring(Grammar.PREFIX.length()) : text;
        boolean spaced = before.text.endsWith(" \\") || before.text.endsWith("\t\\");
        return new Line(number, spaced ? BLANK.trimLeadingFrom(rest) : rest);
    }
}
