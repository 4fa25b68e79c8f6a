import io.ephio.agent.transfer.Transfer;
import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;

/** Stands in for the agent in bench-staging: orders a stage-out of VOLUME to ROOT/out as UID, and prints its milliseconds. */
final class TimeStageOut {
    public static void main(String[] args) throws InterruptedException {
        UUID id = UUID.randomUUID();
        long uid = Long.parseLong(args[2]);
        var order = new TransferOrder(id, id, TransferOrder.Kind.OUT, id, "", args[1] + "/out", "nobody", uid, uid, "");
        var ended = new CountDownLatch(1);
        long start = System.nanoTime();
        Transfer transfer = Transfer.start(order, Path.of(args[0]), List.of(Path.of(args[1])), ended::countDown);
        ended.await();
        if (transfer.report().state() != TransferReport.State.DONE) {
            throw new IllegalStateException(transfer.report().problem());
        }
        System.out.println((System.nanoTime() - start) / 1_000_000);
    }
}
