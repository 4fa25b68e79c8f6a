package io.ephio.placement;

import java.time.Duration;

/**
 * How far ephio may go in choosing a job's compute nodes.
 *
 * @param leastGain what a pin must gain, as a part of the bandwidth that the job asks for
 * @param mostWait the extra wait that a pin may cost
 * @param compactness the price of one more hop between a job's nodes, as a part of each node's even share of the
 *     bandwidth of all data nodes
 * @param mostExtraHops by how much the mean distance between a job's nodes may pass that of Slurm's own choice
 */
public record Steering(boolean enabled, double leastGain, Duration mostWait, double compactness, double mostExtraHops) {
    static final Steering DEFAULTS = new Steering(true, 0.01, Duration.ofMinutes(1), 0.4, 1.5);
}
