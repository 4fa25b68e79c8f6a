package io.ephio.protocol;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One copy between a volume and a staging root, or one look at a folder there, made as the user. It runs once for as
 * long as it is ordered, and again if the agent restarts; a retry has a new id.
 *
 * @param lease transfers of the same lease and volume run one after another
 * @param volume null for a survey
 * @param inside below the volume's root, which is ""; it may end with a slash, as the user wrote it
 * @param outside absolute, with all placeholders filled in; it may hold {@code ..} and end with a slash
 * @param user the name by which the data node finds the user's other groups
 * @param fingerprint unless "", a stage-in fails if its source does not have this one before and after the copy
 */
public record TransferOrder(
        UUID id,
        UUID lease,
        Kind kind,
        @Nullable UUID volume,
        String inside,
        String outside,
        String user,
        long uid,
        long gid,
        String fingerprint) {

    /** What a transfer does. */
    public enum Kind {
        /** Measures {@code outside}, and copies nothing. */
        SURVEY,
        IN,
        /** Done only when the copy is flushed and verified. */
        OUT,
        /** Verifies a stage-out again, and changes nothing. */
        CHECK
    }
}
