package io.ephio.lease;

import com.google.common.base.Suppliers;
import io.ephio.input.CannotBeDone;
import io.ephio.placement.Tenancy;
import io.ephio.placement.cluster.DataNode;
import io.ephio.units.Sizes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What each user and account holds or has claimed at one moment, against their quotas. Idle replicas are free. */
final class Quotas {
    private static final int KEPT_PART_OF_CAPACITY = 4;

    private static final class Usage {
        final Map<String, Long> users = new HashMap<>();
        final Map<String, Long> accounts = new HashMap<>();

        void add(String user, String account, long bytes) {
            users.merge(user, bytes, Long::sum);
            accounts.merge(account, bytes, Long::sum);
        }
    }

    private final Tenancy.Quotas limits;
    private final long mostKept;
    private final Supplier<Usage> usage;
    private final Map<String, Long> kept = new HashMap<>();
    private boolean counted;

    Quotas(Site site, Leases leases, Volumes volumes, Holds holds, Space space) {
        limits = site.policy().tenancy().quotas();
        long capacity = site.cluster().dataNodes().stream()
                .mapToLong(DataNode::capacityBytes)
                .sum();
        mostKept = limits.kept() > 0 ? limits.kept() : capacity / KEPT_PART_OF_CAPACITY;
        leases.in(Phase.KEPT)
                .forEach(lease -> holds.of(lease).stream()
                        .filter(volume -> !volume.outlivesLeases())
                        .forEach(volume -> kept.merge(volume.tenant().name(), volume.sizeBytes(), Long::sum)));
        usage = Suppliers.memoize(() -> {
            var sums = new Usage();
            volumes.all()
                    .filter(volume -> volume.replica() == null || !holds.isIdle(volume))
                    .forEach(volume -> sums.add(volume.tenant().name(), volume.account(), volume.sizeBytes()));
            space.claimants()
                    .forEach(lease -> sums.add(
                            lease.job.owner().name(),
                            lease.job.account(),
                            Space.claim(lease).bytes()));
            counted = true;
            return sums;
        });
    }

    /**
     * Why they cannot have that much more now.
     *
     * @throws CannotBeDone if they never could
     */
    Optional<String> obstacle(String user, String account, long bytes) {
        if (bytes == 0) {
            return Optional.empty();
        }
        Optional<String> ofUser = over(
                "user " + user,
                limits.ofUser(user),
                bytes,
                () -> usage.get().users.getOrDefault(user, 0L));
        Optional<String> ofAccount = over(
                "account " + account,
                limits.ofAccount(account),
                bytes,
                () -> usage.get().accounts.getOrDefault(account, 0L));
        return ofUser.or(() -> ofAccount);
    }

    private static Optional<String> over(String who, long quota, long bytes, Supplier<Long> held) {
        if (quota > 0 && bytes > quota) {
            throw new CannotBeDone(
                    "%s is more than the quota of %s, %s".formatted(Sizes.format(bytes), who, Sizes.format(quota)));
        }
        if (quota == 0 || held.get() + bytes <= quota) {
            return Optional.empty();
        }
        return Optional.of("%s more would pass the quota of %s, who holds %s of %s"
                .formatted(Sizes.format(bytes), who, Sizes.format(held.get()), Sizes.format(quota)));
    }

    /** The most that one job of theirs could ever hold. */
    long ceiling(String user, String account) {
        long ofUser = limits.ofUser(user);
        long ofAccount = limits.ofAccount(account);
        return Math.min(ofUser == 0 ? Long.MAX_VALUE : ofUser, ofAccount == 0 ? Long.MAX_VALUE : ofAccount);
    }

    /** Why the user may start no more jobs whose results might have to be kept. */
    Optional<String> tooMuchKept(String user) {
        long bytes = kept.getOrDefault(user, 0L);
        return bytes < mostKept || bytes == 0
                ? Optional.empty()
                : Optional.of("%s of your failed stage-outs is kept, and the limit is %s; see 'ephio recover'"
                        .formatted(Sizes.format(bytes), Sizes.format(mostKept)));
    }

    /** They have just been given this much. */
    void charge(String user, String account, long bytes) {
        if (counted) {
            usage.get().add(user, account, bytes);
        }
    }

    /** Whether space that one job gives up counts toward the other's quota. */
    boolean share(Job one, Job other) {
        return one.owner().uid() == other.owner().uid()
                || (limits.ofAccount(one.account()) > 0 && one.account().equals(other.account()));
    }
}
