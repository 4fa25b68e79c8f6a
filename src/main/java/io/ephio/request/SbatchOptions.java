package io.ephio.request;

import java.util.ArrayList;
import java.util.List;

/** Reads {@code #SBATCH} lines as sbatch does. Each word keeps the number of its line. */
final class SbatchOptions {
    private static final String PREFIX = "#SBATCH";

    private SbatchOptions() {}

    /** A backslash escapes within quotes too, and a bare {@code #} starts a comment even inside a word. */
    static List<Line> words(Line line) {
        List<Line> words = new ArrayList<>();
        String text = line.text().startsWith(PREFIX) ? line.text().substring(PREFIX.length()) : "";
        var word = new StringBuilder();
        char quote = 0;
        for (int at = 0; at < text.length() && (quote != 0 || text.charAt(at) != '#'); at++) {
            char next = text.charAt(at);
            if (next == '\\' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
                quote = quote == 0 ? next : 0;
            } else if (quote != 0 || !Line.BLANK.matches(next)) {
                word.append(next);
            } else if (!word.isEmpty()) {
                words.add(new Line(line.number(), word.toString()));
                word.setLength(0);
            }
        }
        if (!word.isEmpty()) {
            words.add(new Line(line.number(), word.toString()));
        }
        return words;
    }

    /** Every value of the option, whether it follows {@code =} or is the next word. */
    static List<Line> values(List<Line> words, String option) {
        List<Line> values = new ArrayList<>();
        for (int at = 0; at < words.size(); at++) {
            Line word = words.get(at);
            if (word.text().startsWith(option + "=")) {
                values.add(new Line(word.number(), word.text().substring(option.length() + 1)));
            } else if (word.text().equals(option) && at + 1 < words.size()) {
                values.add(words.get(++at));
            }
        }
        return values;
    }
}
