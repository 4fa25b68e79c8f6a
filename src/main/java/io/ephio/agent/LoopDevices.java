package io.ephio.agent;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ephio.protocol.Export;
import io.ephio.protocol.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Serves volumes to compute nodes that share this kernel. A device is known by the id in its file's name, which holds
 * in every mount namespace, and after the file was deleted.
 */
final class LoopDevices implements Exporter {
    /** udev opens a device for a moment after each unmount, and the kernel detaches it at the last close. */
    private static final Duration DETACH_PAUSE = Duration.ofMillis(20);

    private static final int DETACH_PAUSES = 10;

    private final Machine machine;
    private final Path sys;

    LoopDevices(Machine machine, Path sys) {
        this.machine = machine;
        this.sys = sys;
    }

    @Override
    public boolean carries(Transport transport) {
        return transport == Transport.LOCAL;
    }

    @Override
    public Set<Transport> transports() {
        return Files.exists(sys.resolve("class/misc/loop-control")) ? Set.of(Transport.LOCAL) : Set.of();
    }

    @Override
    public Set<UUID> exported() throws IOException {
        return devices().keySet();
    }

    @Override
    public String export(UUID id, Path file, Export export) throws IOException {
        List<Path> attached = devices().get(id);
        if (!attached.isEmpty()) {
            return node(attached.get(0));
        }
        // Direct I/O keeps the data from being cached twice.
        String sector = "--sector-size=" + Pool.BLOCK_BYTES;
        machine.run("losetup", "--find", sector, "--direct-io=on", file.toString());
        return node(devices().get(id).stream().findFirst().orElseThrow(() -> new IOException("its loop device went")));
    }

    @Override
    public void unexport(UUID id) throws IOException {
        List<Path> attached = devices().get(id);
        for (Path device : attached) {
            // One that was detached while in use goes by itself, and its number may be another volume's at any moment.
            if (Folders.value(device.resolve("loop/autoclear")).equals("0")) {
                machine.run("losetup", "--detach", node(device));
            }
        }
        for (Path device : attached) {
            for (int pauses = 0; backingFile(device).contains(id.toString()); pauses++) {
                if (pauses == DETACH_PAUSES) {
                    throw new IOException(node(device) + " is still in use");
                }
                Uninterruptibles.sleepUninterruptibly(DETACH_PAUSE);
            }
        }
    }

    private ListMultimap<UUID, Path> devices() throws IOException {
        ListMultimap<UUID, Path> found = ArrayListMultimap.create();
        for (Path device : Folders.entries(sys.resolve("block"))) {
            String file = backingFile(device);
            Folders.volumeIn(file)
                    .filter(id -> file.contains("/" + id + ".img"))
                    .ifPresent(id -> found.put(id, device));
        }
        return found;
    }

    private static String backingFile(Path device) throws IOException {
        return Folders.value(device.resolve("loop/backing_file"));
    }

    private static String node(Path device) {
        return "/dev/" + Folders.name(device);
    }
}
