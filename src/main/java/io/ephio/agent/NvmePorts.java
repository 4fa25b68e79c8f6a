package io.ephio.agent;

import com.google.common.collect.Range;
import com.google.common.net.InetAddresses;
import io.ephio.protocol.Export;
import io.ephio.protocol.Transport;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The target's ports. Only one can listen on an address, so all subsystems share it, and a site's own port is used as
 * it is. We make and remove only those whose number is in {@link #OURS}.
 */
final class NvmePorts {
    private static final Range<Integer> OURS = Range.closed(44200, 44299);

    private final Machine machine;
    private final Path folder;

    NvmePorts(Machine machine, Path folder) {
        this.machine = machine;
        this.folder = folder;
    }

    /** The names of the subsystems that any port offers. */
    List<String> offered() throws IOException {
        List<String> names = new ArrayList<>();
        for (Path port : Folders.entries(folder)) {
            Folders.entries(port.resolve("subsystems")).forEach(link -> names.add(Folders.name(link)));
        }
        return names;
    }

    /** The ports that offer a subsystem. */
    List<Path> of(Path subsystem) throws IOException {
        return Folders.entries(folder).stream()
                .filter(port -> Files.isSymbolicLink(link(port, subsystem)))
                .toList();
    }

    static boolean listens(Path port, Transport transport, InetAddress address) throws IOException {
        String bound = Folders.value(port.resolve("addr_traddr"));
        if (!Folders.value(port.resolve("addr_trtype")).equals(transport.word())
                || !Folders.value(port.resolve("addr_trsvcid")).equals(Integer.toString(Export.PORT))
                || !InetAddresses.isInetAddress(bound)) {
            return false;
        }
        InetAddress listening = InetAddresses.forString(bound);
        return listening.equals(address)
                || (listening.isAnyLocalAddress() && family(listening).equals(family(address)));
    }

    /** From here on, clients can connect. */
    synchronized void offer(Path subsystem, Transport transport, InetAddress address) throws IOException {
        Path port = port(transport, address);
        try {
            machine.link(link(port, subsystem), subsystem);
        } catch (IOException e) {
            String where = InetAddresses.toAddrString(address) + " over " + transport.word();
            throw new IOException("cannot listen on " + where + ": " + e.getMessage(), e);
        }
    }

    private Path port(Transport transport, InetAddress address) throws IOException {
        for (Path port : Folders.entries(folder)) {
            if (listens(port, transport, address)) {
                return port;
            }
        }
        int number = OURS.lowerEndpoint();
        while (Files.exists(folder.resolve(Integer.toString(number)))) {
            number++;
        }
        Path port = folder.resolve(Integer.toString(number));
        machine.makeFolder(port);
        machine.set(port.resolve("addr_adrfam"), family(address));
        machine.set(port.resolve("addr_traddr"), InetAddresses.toAddrString(address));
        machine.set(port.resolve("addr_trsvcid"), Integer.toString(Export.PORT));
        machine.set(port.resolve("addr_trtype"), transport.word());
        return port;
    }

    /** Cuts the subsystem's connections, which may take long, and so holds no lock. */
    void withdraw(Path subsystem) throws IOException {
        for (Path port : of(subsystem)) {
            machine.remove(link(port, subsystem));
        }
    }

    synchronized void removeUnused() throws IOException {
        for (Path port : Folders.entries(folder)) {
            if (OURS.contains(Integer.decode(Folders.name(port)))
                    && Folders.entries(port.resolve("subsystems")).isEmpty()) {
                machine.remove(port);
            }
        }
    }

    private static Path link(Path port, Path subsystem) {
        return port.resolve("subsystems").resolve(Folders.name(subsystem));
    }

    private static String family(InetAddress address) {
        return address instanceof Inet4Address ? "ipv4" : "ipv6";
    }
}
