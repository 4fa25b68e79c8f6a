package io.ephio.lease;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The transfers that agents are to run now, and how far they are. Those who order them also store them. */
final class Transfers {
    private final Revisions revisions;
    private final Table<String, UUID, TransferOrder> orders =
            Tables.newCustomTable(new HashMap<>(), LinkedHashMap::new);
    private final Map<UUID, TransferReport> reports = new HashMap<>();

    Transfers(Revisions revisions) {
        this.revisions = revisions;
    }

    void start(String dataNode, TransferOrder order) {
        if (orders.put(dataNode, order.id(), order) == null) {
            revisions.revise(dataNode);
        }
    }

    void stop(String dataNode, UUID id) {
        if (orders.remove(dataNode, id) != null) {
            reports.remove(id);
            revisions.revise(dataNode);
        }
    }

    List<TransferOrder> on(String dataNode) {
        return List.copyOf(orders.row(dataNode).values());
    }

    void absorb(String dataNode, List<TransferReport> reported) {
        reported.stream()
                .filter(report -> orders.contains(dataNode, report.id()))
                .forEach(report -> reports.put(report.id(), report));
    }

    Optional<TransferReport> report(UUID id) {
        return Optional.ofNullable(reports.get(id));
    }

    /** The last report, once it is done or has failed. */
    Optional<TransferReport> end(UUID id) {
        return report(id).filter(report -> report.state() != TransferReport.State.RUNNING);
    }
}
