package io.ephio.simulation;

import io.ephio.request.Request;
import org.jspecify.annotations.Nullable;

/**
 * One job of a trace. Times are in seconds.
 *
 * @param id a number or a string, as it was written
 * @param end when it gives its storage back
 * @param limit the end that could be known at its start
 * @param nodes a hostlist, kept short until the job starts
 * @param partition absent if the trace does not say, and then the policy's list does not apply; likewise the account
 */
public record Job(
        Object id,
        double start,
        double end,
        double limit,
        String nodes,
        Request request,
        @Nullable String partition,
        @Nullable String account) {}
