package io.ephio.store;

import io.ephio.lease.Job;
import io.ephio.lease.Lease;
import io.ephio.lease.Phase;
import io.ephio.lease.Store;
import io.ephio.lease.Volume;
import io.ephio.protocol.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Leases and volumes as rows. */
public final class SqlStore implements Store {
    private final Database database;

    public SqlStore(Database database) {
        this.database = database;
    }

    @Override
    public List<Lease> liveLeases() {
        return documents(Lease.class, "SELECT document FROM leases WHERE ended IS NULL ORDER BY created");
    }

    @Override
    public List<Volume> volumes() {
        return documents(Volume.class, "SELECT document FROM volumes ORDER BY id");
    }

    @Override
    public Optional<Lease> latestLease(long job) {
        return documents(Lease.class, "SELECT document FROM leases WHERE job = ? ORDER BY created DESC LIMIT 1", job)
                .stream()
                .findFirst();
    }

    @Override
    public List<Lease> history(long job, String user, int most) {
        var sql = new StringBuilder("SELECT document FROM leases WHERE TRUE");
        List<Object> values = new ArrayList<>();
        if (job != 0) {
            sql.append(" AND (job = ? OR array_job = ?)");
            values.addAll(List.of(job, job));
        }
        if (!user.isEmpty()) {
            sql.append(" AND user_name = ?");
            values.add(user);
        }
        values.add(most);
        return documents(Lease.class, sql + " ORDER BY created DESC LIMIT ?", values.toArray());
    }

    @Override
    public void commit(Changes changes) {
        database.write(List.of(
                Database.Batch.of("""
                        INSERT INTO leases (id, job, array_job, user_name, created, ended, document)
                        VALUES (?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (id) DO UPDATE SET ended = excluded.ended, document = excluded.document
                        """, changes.leases(), SqlStore::row),
                Database.Batch.of(
                        """
                        INSERT INTO volumes (id, data_node, document) VALUES (?, ?, ?)
                        ON CONFLICT (id) DO UPDATE SET document = excluded.document
                        """,
                        changes.volumes(),
                        volume -> List.of(volume.id().toString(), volume.dataNode(), Json.write(volume))),
                Database.Batch.of(
                        "DELETE FROM volumes WHERE id = ?", changes.goneVolumes(), id -> List.of(id.toString()))));
    }

    private static List<?> row(Lease lease) {
        Job job = lease.job();
        return Arrays.asList(
                lease.id().toString(),
                job.id(),
                job.array() == null ? job.id() : job.array().jobId(),
                job.owner().name(),
                lease.createdMillis(),
                lease.phase() == Phase.ENDED ? lease.sinceMillis() : null,
                Json.write(lease));
    }

    @Override
    public void forgetLeasesEndedBefore(long millis) {
        database.write(List.of(Database.Batch.of("DELETE FROM leases WHERE ended < ?", List.of(millis), List::of)));
    }

    private <T> List<T> documents(Class<T> type, String sql, Object... values) {
        return database.texts(sql, Arrays.asList(values)).stream()
                .map(text -> Json.read(text, type))
                .toList();
    }
}
