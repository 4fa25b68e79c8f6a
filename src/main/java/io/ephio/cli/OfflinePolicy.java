package io.ephio.cli;

import io.ephio.placement.Policy;
import io.ephio.placement.PolicyFile;
import java.io.PrintWriter;
import java.nio.file.Path;

/** A policy for {@code plan} and {@code simulate}, which know no users and so cannot try all of it. */
final class OfflinePolicy {
    private OfflinePolicy() {}

    /** Warns of what is left untried, lest a run without refusals be taken as proof that the quotas suffice. */
    static Policy read(Path file, PrintWriter err) {
        Policy policy = PolicyFile.read(file);
        if (!policy.tenancy().quotas().equals(Policy.defaults().tenancy().quotas())) {
            err.println("ephio: " + file + ": warning: only the server applies quotas; they are ignored here");
        }
        return policy;
    }
}
