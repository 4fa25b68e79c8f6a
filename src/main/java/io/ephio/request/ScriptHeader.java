package io.ephio.request;

import com.google.common.base.CharMatcher;
import io.ephio.input.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Picks from a batch script the lines that Slurm's burst buffer plugin picks, and warns of those that it passes over in
 * silence. The plugin stops at the first line that is neither empty nor starts with {@code #}, which is stricter than
 * for {@code #SBATCH}: a line of blanks or an indented comment stops it too.
 */
final class ScriptHeader {
    private static final Pattern COMMENT_OR_BLANK = Pattern.compile("\\s*+(#.*)?", Pattern.DOTALL);
    private static final Pattern LOOKALIKE = Pattern.compile("\\s*+#(\\s*+)([A-Za-z]++):?\\s*+(\\S*+)");
    private static final Pattern FLAG = Pattern.compile("\\s(?:#|--bb(?:=|\\s++)(?:\"([^\"]*+)\"|'([^']*+)'|(\\S*+)))");
    private static final Pattern COMMENT = Pattern.compile("\\s#");
    private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '~').or(Line.BLANK);
    private static final List<String> MARK = List.of(Grammar.PREFIX.substring(1));

    private final List<Line> directives = new ArrayList<>();
    private final BiConsumer<Integer, String> warnings;

    private ScriptHeader(BiConsumer<Integer, String> warnings) {
        this.warnings = warnings;
    }

    /** The directives, not yet joined. A warning comes with the number of its line. */
    static List<Line> directives(String script, BiConsumer<Integer, String> warnings) {
        int dosBreak = script.indexOf("\r\n");
        if (dosBreak >= 0) {
            int number = (int) script.substring(0, dosBreak + 1).lines().count();
            warnings.accept(number, "sbatch refuses a script with DOS line breaks; convert it with dos2unix");
        }
        var header = new ScriptHeader(warnings);
        List<Line> lines = Line.split(script);
        header.spliceFlag(lines);
        header.collect(lines);
        return header.directives;
    }

    /** Slurm puts the value of the last {@code #SBATCH --bb} after the script's first line. */
    private void spliceFlag(List<Line> lines) {
        Line flag = null;
        for (Line line : lines) {
            if (!COMMENT_OR_BLANK.matcher(line.text()).matches()) {
                break;
            }
            Matcher option = FLAG.matcher(line.text());
            if (line.text().startsWith("#SBATCH") && option.find()) {
                for (int group = 1; group <= option.groupCount(); group++) {
                    flag = option.group(group) == null ? flag : new Line(line.number(), option.group(group));
                }
            }
        }
        if (flag != null && !flag.text().isEmpty()) {
            if (!flag.isDirective()) {
                warnings.accept(flag.number(), "Slurm ignores a --bb that does not start with " + Grammar.PREFIX);
            }
            lines.add(1, flag);
        }
    }

    private void collect(List<Line> lines) {
        Line end = null;
        for (Line line : lines) {
            if (end == null && !line.text().startsWith("#")) {
                end = line;
            }
            if (!line.isDirective()) {
                endContinuation();
                warnOfLookalike(line);
            } else if (end != null) {
                String what =
                        COMMENT_OR_BLANK.matcher(end.text()).matches() ? "starts with white space" : "is not a comment";
                warnings.accept(
                        line.number(),
                        "Slurm ignores this directive: it stops reading them at line " + end.number() + ", which "
                                + what);
            } else {
                if (line.continues() && COMMENT.matcher(line.text()).find()) {
                    warnings.accept(
                            line.number(), "if '#' starts a comment here, the '\\' draws the next line into it");
                }
                directives.add(line);
            }
        }
    }

    private void endContinuation() {
        int last = directives.size() - 1;
        if (last >= 0 && directives.get(last).continues()) {
            Line line = directives.get(last);
            warnings.accept(
                    line.number(), "Slurm ignores this '\\': the next line does not start with " + Grammar.PREFIX);
            directives.set(last, line.withoutBackslash());
        }
    }

    /** Prose about ephio is left alone, and so is a directive switched off with a second {@code #}. */
    private void warnOfLookalike(Line line) {
        String before = line.text().substring(0, Math.max(0, line.text().indexOf(Grammar.PREFIX)));
        if (before.contains("\r")) {
            warnings.accept(line.number(), "Slurm ignores the directives here: a carriage return does not end a line");
        } else if (!PLAIN.matchesAllOf(before) || isMistyped(line)) {
            warnings.accept(
                    line.number(),
                    "Slurm ignores this line: a directive starts with exactly " + Grammar.PREFIX
                            + ", in the first column");
        }
    }

    private static boolean isMistyped(Line line) {
        Matcher parts = LOOKALIKE.matcher(line.text());
        if (!parts.lookingAt() || Spelling.nearest(parts.group(2), MARK).isEmpty()) {
            return false;
        }
        boolean marked = parts.group(1).isEmpty() && parts.group(2).equalsIgnoreCase(MARK.get(0));
        return marked
                || MARK.contains(parts.group(2))
                || Verb.WORDS.stream().anyMatch(parts.group(3)::equalsIgnoreCase);
    }
}
