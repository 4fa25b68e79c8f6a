package io.ephio.lease;

import io.ephio.input.BadInput;
import io.ephio.lease.Claims.Room;
import io.ephio.placement.Conditions;
import io.ephio.placement.Placer;
import io.ephio.placement.Refusal;
import io.ephio.request.Request;
import io.ephio.request.ServiceKind;
import java.util.List;
import java.util.Optional;

/** Finds the requests that no amount of waiting can serve. */
final class Screening {
    private Screening() {}

    /** The data nodes as if all were up and empty. */
    static List<Room> emptyRooms(Site site) {
        return site.cluster().dataNodes().stream()
                .map(node -> new Room(node.name(), node.capacityBytes(), node.maxVolumes()))
                .toList();
    }

    static Optional<String> refusal(Site site, Lease lease) {
        Request request;
        try {
            request = lease.request();
        } catch (BadInput e) {
            return Optional.of(String.join("; ", e.problems()));
        }
        if (!request.transfers().isEmpty()
                || request.services().stream().anyMatch(service -> service.kind() != ServiceKind.SCRATCH)) {
            return Optional.of("this server provides scratch only, without transfers");
        }
        Job job = lease.job;
        return site.policy()
                .refusal(request, job.partition(), job.account(), job.fewestNodes())
                .map(Refusal::message)
                .or(() -> neverFits(site, request, job.fewestNodes()));
    }

    private static Optional<String> neverFits(Site site, Request request, int nodes) {
        Placer placer = site.placer();
        boolean onlySpace = request.services().stream().allMatch(service -> service.qos() == null);
        if (onlySpace && Claims.of(request, nodes).fit(emptyRooms(site))) {
            return Optional.empty();
        }
        return placer.claim(request.services(), nodes, placer.newLedger(), Conditions.NONE) instanceof Refusal refusal
                ? Optional.of(refusal.message())
                : Optional.empty();
    }

    /** The job's largest node count that the whole pool could serve. */
    static int claimedNodes(Request request, Job job, List<Room> empty) {
        int low = job.fewestNodes();
        int high = job.mostNodes();
        while (low < high) {
            int middle = high - (high - low) / 2;
            if (Claims.of(request, middle).fit(empty)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
