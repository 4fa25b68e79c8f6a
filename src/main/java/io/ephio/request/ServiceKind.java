package io.ephio.request;

import com.google.common.base.Ascii;

/** The services that a job can ask for. */
public enum ServiceKind {
    SCRATCH,
    SHARED,
    DATASET,
    WORKSPACE;

    /** The verb that asks for it, and its name unless it is given another. */
    public String word() {
        return Ascii.toLowerCase(name());
    }

    /** Whether size and bandwidth are for each node, and not for the whole job. */
    public boolean perNode() {
        return this == SCRATCH;
    }
}
