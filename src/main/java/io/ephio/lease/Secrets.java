package io.ephio.lease;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.ephio.protocol.Export;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Names that are never used twice, and the keys that go with them. */
final class Secrets {
    private static final String NQN = "nqn.2027-01.io.ephio:";

    private final RandomGenerator random;

    Secrets(RandomGenerator random) {
        this.random = random;
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    UUID id() {
        return uuid(bytes(16));
    }

    static String subsystem(UUID export, UUID volume) {
        return NQN + "export:" + export + ":volume:" + volume;
    }

    /** Who one node is to the data nodes, for one lease. It never changes, since a changed key hangs RDMA. */
    static Export.Client client(Lease lease, String node) {
        UUID host = uuid(derive(lease, "host " + node));
        byte[] key = derive(lease, "key " + node);
        byte[] checked = Bytes.concat(key, Hashing.crc32().hashBytes(key).asBytes());
        return new Export.Client(
                NQN + "host:" + host, host, "DHHC-1:00:" + Base64.getEncoder().encodeToString(checked) + ":");
    }

    private static byte[] derive(Lease lease, String purpose) {
        return Hashing.hmacSha256(HexFormat.of().parseHex(lease.seed))
                .hashString(purpose, StandardCharsets.UTF_8)
                .asBytes();
    }

    private static UUID uuid(byte[] bytes) {
        ByteBuffer bits = ByteBuffer.wrap(bytes);
        return new UUID((bits.getLong() & ~0xf000L) | 0x4000L, (bits.getLong() >>> 2) | Long.MIN_VALUE);
    }
}
