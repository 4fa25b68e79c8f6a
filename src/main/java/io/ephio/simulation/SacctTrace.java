package io.ephio.simulation;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.ephio.input.BadInput;
import io.ephio.input.Problems;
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
    private static final Splitter CELLS = Splitter.on('|').trimResults();
    private static final Set<String> NO_VALUE =
            Set.of("", "none", "unknown", "none assigned", "unlimited", "partition_limit", "invalid", "00:00:00");

    private final String file;
    private final Names names;
    private final RequestModel model;
    private final Multiset<String> skipped = LinkedHashMultiset.create();
    private List<String> headings = List.of();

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
            List<String> cells = CELLS.splitToList(line);
            List<String> lower = Lists.transform(cells, Ascii::toLowerCase);
            if (lower.containsAll(List.of("start", "end", "nodelist"))
                    && (lower.contains("jobid") || lower.contains("jobidraw"))) {
                headings = List.copyOf(lower);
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
            throw new BadInput("%d columns under %d headings; leave out columns that may hold a '|', such as JobName"
                    .formatted(cells.size(), headings.size()));
        }
        String id = cells.get(headings.indexOf(headings.contains("jobid") ? "jobid" : "jobidraw"));
        if (id.contains(".")) {
            return Optional.empty(); // a step of a job that has its own line
        }
        Optional<Double> start = cell(cells, "start").map(time -> Trace.seconds("Start", time));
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
                .map(time -> Trace.seconds("End", time))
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

    private Optional<String> cell(List<String> cells, String heading) {
        return Optional.of(headings.indexOf(heading))
                .filter(column -> column >= 0)
                .map(cells::get)
                .filter(value -> !NO_VALUE.contains(Ascii.toLowerCase(value)));
    }
}
