package io.ephio.lab;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The life cycle of volumes that are mounted with no network. */
@Execution(ExecutionMode.CONCURRENT)
class LocalLifeCycleIT extends LifeCycle {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    LocalLifeCycleIT() {
        super(lab, "cn05");
    }

    @Override
    void assertAttached(Footprint footprint) {
        footprint.assertServes("dn1", "cn01");
        footprint.assertServes("dn2", "cn05");
        assertThat(footprint.the("dn1", "loop")).startsWith(footprint.device("cn01"));
        assertThat(footprint.the("dn2", "loop")).startsWith(footprint.device("cn05"));
    }
}
