package io.ephio.agent.transfer;

import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** A worker's counters, which any of its threads may add to. */
record Progress(UUID id, LongAdder doneBytes, LongAdder totalBytes, LongAdder entries) {
    Progress(UUID id) {
        this(id, new LongAdder(), new LongAdder(), new LongAdder());
    }

    TransferReport report(State state, String problem) {
        return new TransferReport(id, state, doneBytes.sum(), totalBytes.sum(), entries.sum(), "", problem);
    }
}
