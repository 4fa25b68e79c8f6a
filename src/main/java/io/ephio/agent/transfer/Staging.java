package io.ephio.agent.transfer;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The steps of one transfer, in the order that keeps both the source and any earlier result safe. */
final class Staging {
    private final Assignment assignment;
    private final TransferOrder order;
    private final Progress progress;
    private final Drafts drafts;

    Staging(Assignment assignment, Progress progress, Drafts drafts) {
        this.assignment = assignment;
        this.order = assignment.order();
        this.progress = progress;
        this.drafts = drafts;
    }

    TransferReport run() {
        try (drafts) {
            var bounds = new Bounds(assignment);
            return switch (order.kind()) {
                case SURVEY -> Survey.of(existing(bounds.outside(), order.outside()), progress);
                case IN -> stageIn(existing(bounds.outside(), order.outside()), bounds.inside());
                case OUT, CHECK -> stageOut(existing(bounds.inside(), order.inside()), bounds.outside());
            };
        } catch (IOException e) {
            return progress.report(State.FAILED, Causes.of(e));
        }
    }

    private static Path existing(Path source, String written) throws IOException {
        if (Stat.of(source) == null) {
            throw new NoSuchFileException(written);
        }
        return source;
    }

    private TransferReport stageIn(Path source, Path destination) throws IOException {
        List<Entry> entries = new ArrayList<>();
        requireUnchanged(Listing.read(source, entry -> add(entry, entries)));
        var route = Route.of(source, destination, order.inside());
        Copy copy = write(route, entries);
        new Verification(route, drafts).checkEntries(entries);
        if (!order.fingerprint().isEmpty()) {
            requireUnchanged(Listing.read(source, entry -> {}));
        }
        copy.publish();
        return progress.report(State.DONE, "");
    }

    private TransferReport stageOut(Path source, Path destination) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try {
            Listing.readUnlocking(source, order.uid(), entry -> add(entry, entries));
            var route = Route.of(source, destination, order.outside());
            if (order.kind() == TransferOrder.Kind.CHECK) {
                verify(route, entries);
            } else {
                Copy copy = write(route, entries);
                verify(route, entries);
                copy.publish();
            }
        } finally {
            Listing.lockAgain(source, order.uid(), entries);
        }
        return progress.report(State.DONE, "");
    }

    private void verify(Route route, List<Entry> entries) throws IOException {
        var verification = new Verification(route, drafts);
        verification.checkEntries(entries);
        verification.checkContents(entries);
    }

    private Copy write(Route route, List<Entry> entries) throws IOException {
        var copy = new Copy(route, entries, order.uid(), drafts, progress);
        copy.write();
        return copy;
    }

    private void add(Entry entry, List<Entry> entries) {
        entries.add(entry);
        progress.entries().increment();
        progress.totalBytes().add(entry.hasContents() ? entry.size() : 0);
    }

    private void requireUnchanged(String fingerprint) throws IOException {
        if (!order.fingerprint().isEmpty() && !order.fingerprint().equals(fingerprint)) {
            throw new IOException(order.outside() + " has changed since it was measured");
        }
    }
}
