package io.ephio.lease;

import io.ephio.placement.PolicyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the life cycle's scenario tests share. */
abstract class Scenario {
    final Rig rig = new Rig(1);

    @TempDir
    Path folder;

    private long jobs;

    @BeforeEach
    void agentsCall() {
        rig.settle();
    }

    ScriptedJob submit(int nodes, String request) {
        return submit(Rig.user(1), nodes, nodes, request);
    }

    ScriptedJob submit(Owner owner, int fewestNodes, int mostNodes, String request) {
        return new ScriptedJob(rig, Rig.job(++jobs, 1, owner, fewestNodes, mostNodes, request));
    }

    void policy(String yaml) throws IOException {
        rig.reload(PolicyFile.read(Files.writeString(folder.resolve("policy.yaml"), yaml)));
    }
}
