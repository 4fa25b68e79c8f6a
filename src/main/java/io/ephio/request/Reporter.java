package io.ephio.request;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.ephio.input.Spelling;
import java.util.List;
import java.util.Optional;

/** Collects problems, each under the line and the subject (such as {@code scratch size}) that it was found at. */
record Reporter(List<Problem> problems, int line, String subject) {
    /** Line 0 stands for the request as a whole. */
    record Problem(int line, String text) {}

    Reporter onLine(int number) {
        return new Reporter(problems, number, "");
    }

    Reporter about(String word) {
        return new Reporter(problems, line, subject.isEmpty() ? word : subject + " " + word);
    }

    void add(Cause cause, Object... arguments) {
        add(cause.template().formatted(arguments));
    }

    void add(String text) {
        problems.add(new Problem(line, subject.isEmpty() ? text : subject + ": " + text));
    }

    /** Text pasted from a document often looks right and is not, so this comes before any other complaint. */
    boolean isAscii(String word) {
        boolean ascii = CharMatcher.ascii().matchesAllOf(word);
        if (!ascii) {
            add(Cause.NOT_ASCII, word);
        }
        return ascii;
    }

    /** Where {@code word} stands among the known words, ignoring case; -1 once it has been reported as unknown. */
    int find(String what, String word, List<String> known) {
        int index = known.indexOf(Ascii.toLowerCase(word));
        if (index < 0) {
            unknown(what, word, known);
        }
        return index;
    }

    void unknown(String what, String word, List<String> known) {
        if (!isAscii(word)) {
            return;
        }
        Optional<String> near = Spelling.nearest(word, known);
        if (near.isPresent()) {
            add(Cause.MISSPELT, what, word, near.get());
        } else {
            add(Cause.UNKNOWN, what, word, String.join(", ", known));
        }
    }
}
