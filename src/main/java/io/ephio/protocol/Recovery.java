package io.ephio.protocol;

/**
 * What to do with the data of a job whose stage-out failed or hangs.
 *
 * @param to an absolute folder for all of the data; "" to try the stage-out again
 */
public record Recovery(String job, String to, boolean discard) {}
