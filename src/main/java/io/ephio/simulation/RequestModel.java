package io.ephio.simulation;

import com.google.common.hash.Hashing;
import io.ephio.input.BadInput;
import io.ephio.request.Directives;
import io.ephio.request.Request;
import java.nio.charset.StandardCharsets;

/**
 * Makes up the requests that Slurm's accounting does not record. A job's id decides whether it is heavy, so the answer
 * does not depend on which other jobs the trace has.
 */
public final class RequestModel {
    private static final int PERCENT = 100;

    private final Request light;
    private final Request heavy;
    private final int heavyPercent;
    private final String description;

    public RequestModel(String light, String heavy, int heavyPercent) {
        if (heavyPercent < 0 || heavyPercent > PERCENT) {
            throw new BadInput("the share of heavy jobs is from 0 to 100 percent, not " + heavyPercent);
        }
        this.light = request("--light", light);
        this.heavy = request("--heavy", heavy);
        this.heavyPercent = heavyPercent;
        description = "sacct records no requests, so %d%% of jobs, picked by id, ask for '%s', and the rest for '%s'"
                .formatted(heavyPercent, heavy, light);
    }

    private static Request request(String option, String text) {
        try {
            return Directives.ofText(text);
        } catch (BadInput problem) {
            throw problem.at(option);
        }
    }

    Request requestOf(String id) {
        int hash = Hashing.murmur3_32_fixed()
                .hashString(id, StandardCharsets.UTF_8)
                .asInt();
        return Math.floorMod(hash, PERCENT) < heavyPercent ? heavy : light;
    }

    String description() {
        return description;
    }
}
