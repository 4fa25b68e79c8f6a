package io.ephio.store;

import io.ephio.input.CannotBeDone;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** One connection to a migrated database that no other server has open. For one thread at a time. */
public final class Database implements AutoCloseable {
    /** One statement, run for each row of values. */
    record Batch(String sql, List<List<?>> rows) {
        static <T> Batch of(String sql, Collection<T> items, Function<T, List<?>> row) {
            return new Batch(sql, items.stream().map(row).toList());
        }
    }

    private final FileChannel lock;
    private final Connection connection;

    private Database(FileChannel lock, Connection connection) {
        this.lock = lock;
        this.connection = connection;
    }

    /** Opens {@code ephio.db} in the folder, or makes it. Only we can read it, since it holds the leases' keys. */
    public static Database sqlite(Path folder) throws IOException {
        FileChannel lock = openPrivately(folder.resolve("ephio.lock"));
        if (lock.tryLock() == null) {
            lock.close();
            throw new CannotBeDone("another server is using " + folder);
        }
        Path file = folder.resolve("ephio.db");
        openPrivately(file).close();
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(5000);
        var source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file);
        try {
            // By default Flyway accepts a database from a later release, which we would then misread.
            Flyway.configure()
                    .dataSource(source)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
            return new Database(lock, source.getConnection());
        } catch (SQLException | FlywayException e) {
            lock.close();
            throw new CannotBeDone("cannot open " + file + ": " + e.getMessage(), e);
        }
    }

    private static FileChannel openPrivately(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** The first column of each row. */
    List<String> texts(String sql, List<?> values) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            List<String> texts = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    texts.add(rows.getString(1));
                }
            }
            return texts;
        } catch (SQLException e) {
            throw new CannotBeDone("cannot read the database: " + e.getMessage(), e);
        }
    }

    /** In one transaction. */
    void write(List<Batch> batches) {
        try {
            run("BEGIN");
            for (Batch batch : batches) {
                run(batch);
            }
            run("COMMIT");
        } catch (SQLException e) {
            try {
                run("ROLLBACK");
            } catch (SQLException alreadyUndone) {
                e.addSuppressed(alreadyUndone);
            }
            throw new CannotBeDone("cannot write the database: " + e.getMessage(), e);
        }
    }

    private void run(String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private void run(Batch batch) throws SQLException {
        if (batch.rows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(batch.sql)) {
            for (List<?> row : batch.rows) {
                bind(statement, row);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        try (lock) {
            connection.close();
        }
    }
}
