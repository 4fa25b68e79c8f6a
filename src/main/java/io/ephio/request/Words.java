package io.ephio.request;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;

/** Cuts a line into statements, and those into words without their quotes. Quotes know no escapes. */
final class Words {
    private static final CharMatcher CONTROL =
            CharMatcher.inRange('\0', '\037').or(CharMatcher.is('\177')).and(CharMatcher.isNot('\t'));
    private static final CharMatcher END_OF_WORD = Line.BLANK.or(CharMatcher.is(';'));

    private Words() {}

    /** No statement is empty. A line that cannot be cut is reported, and gives none. */
    static List<List<String>> statements(Line line, Reporter reporter) {
        String text = line.text();
        if (CONTROL.matchesAnyOf(text)) {
            return refuse(reporter, Cause.CONTROL_CHARACTER);
        }
        if (line.isDirective() && text.contains(Grammar.SLURM_KEY)) {
            return refuse(reporter, Cause.SLURM_KEY);
        }
        List<List<String>> statements = new ArrayList<>();
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            char first = text.charAt(at);
            if (END_OF_WORD.matches(first)) {
                words = first == ';' ? new ArrayList<>() : words;
                at++;
            } else if (words.isEmpty() && text.startsWith(Grammar.PREFIX, at)) {
                at += Grammar.PREFIX.length();
                if (inWord(text, at)) {
                    return refuse(reporter, Cause.NO_SPACE);
                }
            } else if (first == '#') {
                break;
            } else {
                var word = new StringBuilder();
                while (inWord(text, at)) {
                    char next = text.charAt(at++);
                    if (next != '"' && next != '\'') {
                        word.append(next);
                        continue;
                    }
                    int close = text.indexOf(next, at);
                    if (close < 0) {
                        return refuse(reporter, Cause.OPEN_QUOTE, next);
                    }
                    word.append(text, at, close);
                    at = close + 1;
                }
                if (text.charAt(at - 1) == '\\') {
                    return refuse(reporter, Cause.STRAY_BACKSLASH);
                }
                if (words.isEmpty()) {
                    statements.add(words);
                }
                words.add(word.toString());
            }
        }
        return statements;
    }

    private static boolean inWord(String text, int at) {
        return at < text.length() && !END_OF_WORD.matches(text.charAt(at));
    }

    private static List<List<String>> refuse(Reporter reporter, Cause cause, Object... arguments) {
        reporter.add(cause, arguments);
        return List.of();
    }
}
