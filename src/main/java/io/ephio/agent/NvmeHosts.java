package io.ephio.agent;

import io.ephio.protocol.Export;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The target's clients and their keys. One entry serves all subsystems of its lease, and goes with the last. */
final class NvmeHosts {
    private final Machine machine;
    private final Path folder;
    private final Path subsystems;

    NvmeHosts(Machine machine, Path folder, Path subsystems) {
        this.machine = machine;
        this.folder = folder;
        this.subsystems = subsystems;
    }

    /** The NQNs of those that may connect to a subsystem. */
    static List<String> of(Path subsystem) throws IOException {
        return links(subsystem).stream().map(Folders::name).toList();
    }

    private static List<Path> links(Path subsystem) throws IOException {
        return Folders.entries(subsystem.resolve("allowed_hosts"));
    }

    /** A host with no key could connect by its name alone, so it is allowed only once it has one. */
    synchronized void allow(Path subsystem, Export.Client client) throws IOException {
        Path host = folder.resolve(client.hostNqn());
        Path key = host.resolve("dhchap_key");
        if (!Folders.value(key).equals(client.key())) {
            // The kernel makes key files readable by all, and one that is opened early can be read later.
            machine.permit(folder, "rwx------");
            machine.makeFolder(host);
            if (!Files.exists(key)) {
                throw new IOException("this kernel cannot check keys: it lacks CONFIG_NVME_TARGET_AUTH");
            }
            machine.permit(key, "rw-------");
            machine.set(key, client.key());
        }
        machine.link(subsystem.resolve("allowed_hosts").resolve(client.hostNqn()), host);
    }

    synchronized void forbidAll(Path subsystem) throws IOException {
        for (Path link : links(subsystem)) {
            machine.remove(link);
        }
    }

    /** Goes by what the kernel holds, not by what was just unlinked, so that a crash in between leaves no key. */
    synchronized void removeUnused() throws IOException {
        Set<String> used = new HashSet<>();
        for (Path subsystem : Folders.entries(subsystems)) {
            used.addAll(of(subsystem));
        }
        for (Path host : Folders.entries(folder)) {
            if (NvmeTarget.isOurs(Folders.name(host)) && !used.contains(Folders.name(host))) {
                machine.remove(host);
            }
        }
    }
}
