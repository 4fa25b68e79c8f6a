package io.ephio.request;

import com.google.common.base.Ascii;

/** How a job will use a service. */
public enum Hint {
    CHECKPOINT,
    TEMPORARY,
    READ_MOSTLY,
    SMALL_FILES;

    public String word() {
        return Ascii.toLowerCase(name()).replace('_', '-');
    }
}
