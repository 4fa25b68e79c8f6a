package io.ephio.agent;

import com.google.common.net.InetAddresses;
import io.ephio.protocol.Export;
import io.ephio.protocol.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Serves each volume as a subsystem of the kernel's NVMe target. Our subsystems and hosts are known by their NQNs, and
 * a subsystem's ends with its volume's id. All others are the site's.
 */
final class NvmeTarget implements Exporter {
    private static final Pattern OUR_NQN = Pattern.compile("nqn\\.2027-01\\.io\\.ephio:[\\w:.-]+");

    private final Machine machine;
    private final Path sys;
    private final Path subsystems;
    private final NvmeHosts hosts;
    private final NvmePorts ports;

    NvmeTarget(Machine machine, Path sys) {
        Path root = sys.resolve("kernel/config/nvmet");
        this.machine = machine;
        this.sys = sys;
        this.subsystems = root.resolve("subsystems");
        this.hosts = new NvmeHosts(machine, root.resolve("hosts"), subsystems);
        this.ports = new NvmePorts(machine, root.resolve("ports"));
    }

    static boolean isOurs(String nqn) {
        return OUR_NQN.matcher(nqn).matches();
    }

    private static boolean serves(String nqn, UUID id) {
        return nqn.endsWith(id.toString()) && isOurs(nqn);
    }

    @Override
    public boolean carries(Transport transport) {
        return transport != Transport.LOCAL;
    }

    @Override
    public Set<Transport> transports() throws IOException {
        Set<Transport> found = EnumSet.of(Transport.RDMA, Transport.TCP);
        found.removeIf(transport ->
                !Files.exists(subsystems) || !Files.exists(sys.resolve("module/nvmet_" + transport.word())));
        if (Folders.entries(sys.resolve("class/infiniband")).isEmpty()) {
            found.remove(Transport.RDMA);
        }
        return found;
    }

    @Override
    public Set<UUID> exported() throws IOException {
        return ports.offered().stream()
                .filter(NvmeTarget::isOurs)
                .flatMap(nqn -> Folders.volumeIn(nqn).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public String export(UUID id, Path file, Export export) throws IOException {
        List<String> clients =
                export.clients().stream().map(Export.Client::hostNqn).toList();
        if (!serves(export.subsystemNqn(), id) || !clients.stream().allMatch(NvmeTarget::isOurs)) {
            throw new IOException("its NQNs are not ephio's: " + export.subsystemNqn() + " for " + clients);
        }
        InetAddress address = resolve(export.address());
        Path subsystem = subsystems.resolve(export.subsystemNqn());
        List<Path> offering = ports.of(subsystem);
        // Only leaving the port cuts a connection, so a subsystem that has lost a client is made anew.
        if (offering.size() == 1
                && NvmePorts.listens(offering.get(0), export.transport(), address)
                && Set.copyOf(clients).containsAll(NvmeHosts.of(subsystem))) {
            fill(subsystem, id, file, export);
        } else {
            unexport(id);
            try {
                machine.makeFolder(subsystem);
                machine.set(subsystem.resolve("attr_allow_any_host"), "0");
                fill(subsystem, id, file, export);
                ports.offer(subsystem, export.transport(), address);
            } catch (IOException e) {
                remove(List.of(subsystem));
                throw e;
            }
        }
        return InetAddresses.toAddrString(address);
    }

    private void fill(Path subsystem, UUID id, Path file, Export export) throws IOException {
        Path namespace = namespace(subsystem);
        if (!Folders.value(namespace.resolve("enable")).equals("1")) {
            machine.makeFolder(namespace);
            machine.set(namespace.resolve("device_path"), file.toString());
            machine.set(namespace.resolve("device_uuid"), id.toString());
            machine.set(namespace.resolve("enable"), "1");
        }
        for (Export.Client client : export.clients()) {
            hosts.allow(subsystem, client);
        }
    }

    @Override
    public void unexport(UUID id) throws IOException {
        remove(Folders.entries(subsystems).stream()
                .filter(subsystem -> serves(Folders.name(subsystem), id))
                .toList());
    }

    /** A subsystem goes last, so that whatever an interrupted removal leaves can be found from the volume's id. */
    private void remove(List<Path> doomed) throws IOException {
        for (Path subsystem : doomed) {
            ports.withdraw(subsystem);
            ports.removeUnused();
            hosts.forbidAll(subsystem);
            hosts.removeUnused();
            Path namespace = namespace(subsystem);
            if (Files.exists(namespace)) {
                machine.set(namespace.resolve("enable"), "0");
                machine.remove(namespace);
            }
            machine.remove(subsystem);
        }
    }

    private static Path namespace(Path subsystem) {
        return subsystem.resolve("namespaces/1");
    }

    /** Many systems resolve their own name to loopback, which no client could reach. */
    private static InetAddress resolve(String address) throws IOException {
        if (InetAddresses.isInetAddress(address)) {
            return InetAddresses.forString(address);
        }
        return Arrays.stream(InetAddress.getAllByName(address))
                .filter(found -> !found.isLoopbackAddress())
                .findFirst()
                .orElseThrow(() ->
                        new IOException(address + " resolves to loopback; give this node an address in cluster.yaml"));
    }
}
