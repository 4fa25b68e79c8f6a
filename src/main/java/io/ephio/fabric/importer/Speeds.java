package io.ephio.fabric.importer;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The speeds that a cluster file gives a fabric's cables, in bytes a second.
 *
 * @param usual for a cable that has none
 * @param trunks the same, and before {@code usual}, for a cable between switches
 * @param rules these hold even against a cable's own speed; the last that matches wins
 */
public record Speeds(Optional<Long> usual, Optional<Long> trunks, List<Rule> rules) {
    static final Speeds NONE = new Speeds(Optional.empty(), Optional.empty(), List.of());

    /** The speed of the cables between two sets of devices. An empty {@code to} stands for every device. */
    public record Rule(Set<String> from, Set<String> to, long bytesPerSecond) {
        private boolean leads(String one, String other) {
            return from.contains(one) && (to.isEmpty() || to.contains(other));
        }
    }

    /** Empty if the speed has to be assumed. */
    public Optional<Long> of(String from, String to, boolean trunk, Optional<Long> own) {
        for (int i = rules.size() - 1; i >= 0; i--) {
            Rule rule = rules.get(i);
            if (rule.leads(from, to) || rule.leads(to, from)) {
                return Optional.of(rule.bytesPerSecond());
            }
        }
        if (own.isPresent()) {
            return own;
        }
        return trunk && trunks.isPresent() ? trunks : usual;
    }
}
