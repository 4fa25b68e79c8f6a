package io.ephio.simulation;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.ephio.input.BadInput;
import io.ephio.input.Problems;
import io.ephio.input.Words;
import io.ephio.placement.Names;
import io.ephio.units.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads {@code sacct --parsable2}. Columns are found by their headings, and lines before those are ignored. */
final class SacctTrace {
    private static final String COMMAND =
            "sacct --allusers --allocations --parsable2 --format=JobID,Start,End,Timelimit,NodeList,Partition,Account";
    /** sacct's own, and those that --delimiter and spreadsheets commonly give. */
    private static final CharMatcher DELIMITERS = CharMatcher.anyOf("|,;\t");

    private static final CharMatcher AROUND_CELLS = CharMatcher.whitespace().or(CharMatcher.is('"'));
    /** 1973 in seconds. A smaller number is more likely a spreadsheet's count of days. */
    private static final double EARLIEST = 1e8;

    private static final Set<String> NO_VALUE =
            Set.of("", "none", "unknown", "none assigned", "unlimited", "partition_limit", "invalid", "00:00:00");

    private final String file;
    private final Names names;
    private final RequestModel model;
    private final Multiset<String> skipped = LinkedHashMultiset.create();
    private List<String> headings = List.of();
    private char delimiter = '|';

    SacctTrace(String file, Names names, RequestModel model) {
        this.file = file;
        this.names = names;
        this.model = model;
    }

    Trace read(String text) {
        var problems = new Problems();
        var jobs = new ArrayList<Job>();
        int number = 0;
        for (String line : Splitter.onPattern("\r\n?|\n").split(text)) {
            number++;
            if (headings.isEmpty() && DELIMITERS.matchesAnyOf(line)) {
                delimiter = line.charAt(DELIMITERS.indexIn(line));
            }
            List<String> cells = cells(line);
            List<String> lower = cells.stream()
                    .map(cell -> Ascii.toLowerCase(CharMatcher.anyOf(" _-").removeFrom(cell)))
                    .toList();
            if (lower.containsAll(List.of("start", "end", "nodelist"))
                    && (lower.contains("jobid") || lower.contains("jobidraw"))) {
                headings = lower;
            } else if (!headings.isEmpty()
                    && cells.size() > 1
                    && !line.stripLeading().startsWith("#")) {
                try {
                    job(cells).ifPresent(jobs::add);
                } catch (BadInput problem) {
                    problems.add(problem.at(file + ":" + number));
                }
            } else if (!headings.isEmpty() && cells.size() == 1 && !line.isBlank()) {
                skipped.add("lines that are not sacct's");
            }
        }
        if (headings.isEmpty()) {
            throw new BadInput(file + ":1: neither JSON Lines nor sacct's output with the headings JobID, Start, End"
                    + " and NodeList; save it as UTF-8 text from: " + COMMAND);
        }
        problems.throwIfAny();
        var notes = new ArrayList<>(List.of(model.description()));
        skipped.elementSet().forEach(why -> notes.add("left out " + why + ": " + skipped.count(why)));
        return new Trace(jobs, notes);
    }

    private Optional<Job> job(List<String> cells) {
        if (cells.size() != headings.size()) {
            throw new BadInput("%d columns under %d headings; a value, such as a JobName, may hold the delimiter '%c'"
                    .formatted(cells.size(), headings.size(), delimiter));
        }
        String id = cells.get(headings.indexOf(headings.contains("jobid") ? "jobid" : "jobidraw"));
        if (id.contains(".")) {
            return Optional.empty(); // a step of a job that has its own line
        }
        Optional<Double> start = cell(cells, "start").map(time -> seconds("Start", time));
        Optional<String> nodes = cell(cells, "nodelist");
        if (start.isEmpty() || nodes.isEmpty()) {
            skipped.add("jobs that never started");
            return Optional.empty();
        }
        if (!names.hasHosts(nodes.get())) {
            skipped.add("jobs on nodes that the cluster does not have");
            return Optional.empty();
        }
        Optional<Double> limit = cell(cells, "timelimit")
                .map(time -> start.get() + Durations.parse(time).toSeconds());
        double end = cell(cells, "end")
                .map(time -> seconds("End", time))
                .or(() -> limit)
                .orElse(Double.POSITIVE_INFINITY);
        if (end < start.get()) {
            skipped.add("jobs that end before they start, as when clocks go back");
            return Optional.empty();
        }
        return Optional.of(new Job(
                id.matches("\\d{1,18}") ? (Object) Long.valueOf(id) : id,
                start.get(),
                end,
                limit.orElse(Double.POSITIVE_INFINITY),
                nodes.get(),
                model.requestOf(id),
                cell(cells, "partition").orElse(null),
                cell(cells, "account").orElse(null)));
    }

    /** A delimiter inside quotes, or inside a hostlist's brackets, is text. */
    private List<String> cells(String line) {
        var cells = new ArrayList<String>();
        int start = 0;
        char closing = 0;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (closing != 0) {
                closing = next == closing ? 0 : closing;
            } else if (next == delimiter) {
                cells.add(AROUND_CELLS.trimFrom(line.substring(start, i)));
                start = i + 1;
            } else if (next == '"' && i == start) {
                closing = '"';
            } else if (next == '[' && delimiter == ',') {
                closing = ']';
            }
        }
        cells.add(AROUND_CELLS.trimFrom(line.substring(start)));
        return cells;
    }

    private static double seconds(String heading, String time) {
        double seconds = Trace.seconds(heading, time);
        if (seconds < EARLIEST) {
            throw new BadInput(
                    heading + " is " + Words.quote(time) + ", which may be days or seconds; keep sacct's own times");
        }
        return seconds;
    }

    private Optional<String> cell(List<String> cells, String heading) {
        return Optional.of(headings.indexOf(heading))
                .filter(column -> column >= 0)
                .map(cells::get)
                .filter(value -> !NO_VALUE.contains(Ascii.toLowerCase(value)));
    }
}
