package io.ephio.fabric;

import java.util.Locale;

/** What a fabric's cables speak. */
public enum FabricKind {
    ROCE_V2,
    /** RDMA in bare Ethernet frames, which no router forwards. */
    ROCE_V1,
    INFINIBAND,
    TCP;

    /** As cluster.yaml spells it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
