package io.ephio.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.ephio.input.BadInput;
import io.ephio.request.Reporter.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads a request, or throws {@link BadInput} with its problems. */
public final class Directives {
    private Directives() {}

    /** What Slurm would take from a batch script. With no directive, the request is empty. */
    public static Request ofScript(String script) {
        return ofScript("script", script, warning -> {});
    }

    /** Problems and warnings start with {@code file} and a line. Warnings are given even if the request is refused. */
    public static Request ofScript(String file, String script, Consumer<String> warnings) {
        List<Line> lines = Line.join(ScriptHeader.directives(
                script, (line, text) -> warnings.accept(file + ":" + line + ": warning: " + text)));
        List<Problem> problems = new ArrayList<>();
        Request request = read(lines.stream().map(Line::text).collect(joining("\n")), () -> lines, problems);
        if (!problems.isEmpty()) {
            throw new BadInput(problems.stream()
                    .sorted(comparingInt(Problem::line))
                    .map(problem -> file + (problem.line() == 0 ? "" : ":" + problem.line()) + ": " + problem.text())
                    .toList());
        }
        return request;
    }

    /**
     * A flag's value, or Slurm's {@code burst_buffer} field: statements split by {@code ;} or lines, each with or without
     * {@code #EPHIO}. Only the empty text is an empty request.
     */
    public static Request ofText(String text) {
        List<Problem> problems = new ArrayList<>();
        Request request = read(text, () -> Line.join(Line.split(text)), problems);
        if (!problems.isEmpty()) {
            if (problems.size() > Grammar.MOST_PROBLEMS) {
                problems.subList(Grammar.MOST_PROBLEMS, problems.size()).clear();
                problems.add(new Problem(0, Cause.MORE_PROBLEMS.template()));
            }
            throw new BadInput(problems.stream().map(Problem::text).toList());
        }
        return request;
    }

    private static Request read(String text, Supplier<List<Line>> lines, List<Problem> problems) {
        var reporter = new Reporter(problems, 0, "");
        List<Statement> statements = new ArrayList<>();
        if (text.getBytes(UTF_8).length > Grammar.MOST_BYTES) {
            reporter.add(Cause.TOO_LONG, Grammar.MOST_BYTES);
        } else {
            for (Line line : lines.get()) {
                Reporter onLine = reporter.onLine(line.number());
                for (List<String> words : Words.statements(line, onLine)) {
                    Statement.read(words, onLine).ifPresent(statements::add);
                }
            }
        }
        if (statements.isEmpty() && problems.isEmpty() && !text.isEmpty()) {
            reporter.add(Cause.EMPTY);
        }
        return Assembly.of(statements, reporter);
    }
}
