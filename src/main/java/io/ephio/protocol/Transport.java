package io.ephio.protocol;

import java.util.Locale;

/** How a compute node reaches a volume. */
public enum Transport {
    RDMA,
    TCP,
    /** No network: both nodes share a kernel. */
    LOCAL;

    /** As configuration files and the kernel spell it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
