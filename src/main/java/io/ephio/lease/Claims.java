package io.ephio.lease;

import io.ephio.placement.Shard;
import io.ephio.request.Service;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Volumes that are promised before the compute nodes are known. A claim names no data node, so it pushes no
 * starting job away from its nearest one; all that counts is that the claims can still be packed somewhere.
 */
final class Claims {
    /** What one data node can still take. */
    record Room(String dataNode, long bytes, long volumes) {}

    /** Volumes by size, largest first. */
    private final NavigableMap<Long, Long> counts = new TreeMap<>(Comparator.reverseOrder());

    static Claims of(List<Service> services, int nodes) {
        var claims = new Claims();
        services.forEach(service ->
                claims.counts.merge(service.sizeBytes(), service.kind().perNode() ? (long) nodes : 1, Long::sum));
        return claims;
    }

    static Claims of(List<Shard> shards) {
        var claims = new Claims();
        shards.stream()
                .filter(shard -> shard.volumes() > 0)
                .forEach(shard -> claims.counts.merge(shard.volumeBytes(), (long) shard.volumes(), Long::sum));
        return claims;
    }

    boolean isEmpty() {
        return counts.isEmpty();
    }

    Claims add(Claims other) {
        other.counts.forEach((size, count) -> counts.merge(size, count, Long::sum));
        return this;
    }

    Claims remove(Claims other) {
        other.counts.forEach((size, count) -> counts.compute(size, (key, held) -> {
            long left = (held == null ? 0 : held) - count;
            return left > 0 ? left : null;
        }));
        return this;
    }

    /** Saturates. */
    long bytes() {
        return (long) counts.entrySet().stream()
                .mapToDouble(entry -> (double) entry.getKey() * entry.getValue())
                .sum();
    }

    boolean fit(List<Room> rooms) {
        return pack(rooms).isPresent();
    }

    /** First fit, largest first, as entries for the ledger. */
    Optional<List<Shard>> pack(List<Room> rooms) {
        long[] bytes = rooms.stream().mapToLong(Room::bytes).toArray();
        long[] volumes = rooms.stream().mapToLong(Room::volumes).toArray();
        List<Shard> packed = new ArrayList<>();
        for (var entry : counts.entrySet()) {
            long size = entry.getKey();
            long wanted = entry.getValue();
            for (int i = 0; i < bytes.length && wanted > 0; i++) {
                long taken = Math.min(wanted, Math.min(volumes[i], bytes[i] / size));
                if (taken > 0) {
                    packed.add(Books.space(rooms.get(i).dataNode(), Math.toIntExact(taken), size));
                    bytes[i] -= taken * size;
                    volumes[i] -= taken;
                    wanted -= taken;
                }
            }
            if (wanted > 0) {
                return Optional.empty();
            }
        }
        return Optional.of(packed);
    }

    /** Where these claims lie when they are packed together with {@code other}, which is left out of the result. */
    Optional<List<Shard>> packBeside(Claims other, List<Room> rooms) {
        return new Claims().add(this).add(other).pack(rooms).map(all -> {
            var left = new TreeMap<>(counts);
            List<Shard> ours = new ArrayList<>();
            for (Shard part : all) {
                long taken = Math.min(part.volumes(), left.getOrDefault(part.volumeBytes(), 0L));
                left.merge(part.volumeBytes(), -taken, Long::sum);
                ours.add(Books.space(part.dataNode(), (int) taken, part.volumeBytes()));
            }
            return ours;
        });
    }
}
