package io.ephio.agent;

import io.ephio.protocol.VolumeOrder;
import io.ephio.protocol.VolumeReport;
import io.ephio.protocol.VolumeReport.State;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;

/** What the last orders make of one volume. */
sealed interface Goal {
    /** Empty if nothing of the volume is left. */
    Optional<VolumeReport> reach(Volumes volumes) throws IOException;

    /** The volume's state while the goal cannot be reached. */
    State inTrouble();

    /** Whether a volume that had reached this goal still looks so. */
    boolean standsIn(Volumes.Survey survey);

    /** Whether a volume that has reached the other goal has reached this one. */
    default boolean isMetBy(Goal other) {
        return equals(other);
    }

    record Provide(VolumeOrder order) implements Goal {
        @Override
        public Optional<VolumeReport> reach(Volumes volumes) throws IOException {
            return Optional.of(volumes.provide(order));
        }

        @Override
        public State inTrouble() {
            return State.FAILED;
        }

        @Override
        public boolean standsIn(Volumes.Survey survey) {
            return survey.files().containsKey(order.id()) && survey.serves().test(order);
        }

        @Override
        public boolean isMetBy(Goal other) {
            return other instanceof Provide earlier && earlier.order.exports().equals(order.exports());
        }
    }

    record Keep(UUID id) implements Goal {
        @Override
        public Optional<VolumeReport> reach(Volumes volumes) throws IOException {
            return volumes.keep(id);
        }

        @Override
        public State inTrouble() {
            return State.UNKNOWN;
        }

        @Override
        public boolean standsIn(Volumes.Survey survey) {
            return survey.files().containsKey(id);
        }
    }

    record Release(UUID id) implements Goal {
        @Override
        public Optional<VolumeReport> reach(Volumes volumes) throws IOException {
            volumes.release(id);
            return Optional.empty();
        }

        @Override
        public State inTrouble() {
            return State.BUSY;
        }

        @Override
        public boolean standsIn(Volumes.Survey survey) {
            return !survey.files().containsKey(id);
        }
    }
}
