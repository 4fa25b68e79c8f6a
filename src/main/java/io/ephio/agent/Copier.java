package io.ephio.agent;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts transfers, so that a test can play them. No call waits for a file system. */
interface Copier {
    /**
     * A transfer that was started.
     *
     * @param hasEnded no process of it is left
     */
    record Copy(Supplier<TransferReport> report, Runnable stop, BooleanSupplier hasEnded) {}

    Copy start(TransferOrder order, @Nullable Path volumeRoot, List<Path> stagingRoots, Runnable onEnd);
}
