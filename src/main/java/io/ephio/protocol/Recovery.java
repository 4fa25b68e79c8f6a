package io.ephio.protocol;

import com.google.common.base.Strings;

/**
 * What to do with the data of a job whose stage-out failed or hangs.
 *
 * @param to an absolute folder for all of the data; "" to try the stage-out again
 */
public record Recovery(String job, String to, boolean discard) {
    /** A caller may leave fields out. */
    public Recovery {
        job = Strings.nullToEmpty(job);
        to = Strings.nullToEmpty(to);
    }
}
