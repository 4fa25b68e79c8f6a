package io.ephio.agent;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.ephio.protocol.Export;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The addresses of an export. */
final class Addresses {
    private Addresses() {}

    /** Where to listen. Many systems resolve their own name to loopback, which no client could reach. */
    static InetAddress own(Export export) throws IOException {
        String address = export.address();
        if (InetAddresses.isInetAddress(address)) {
            return InetAddresses.forString(address);
        }
        return Arrays.stream(InetAddress.getAllByName(address))
                .filter(found -> !found.isLoopbackAddress())
                .findFirst()
                .orElseThrow(() ->
                        new IOException(address + " resolves to loopback; give this node an address in cluster.yaml"));
    }

    /** Each is one host: NFS servers would take other text for a name, a network or a pattern. */
    static List<InetAddress> nfsClients(Export export) throws IOException {
        List<InetAddress> clients = new ArrayList<>();
        for (String client : export.nfsClients()) {
            if (!InetAddresses.isInetAddress(client)
                    || client.contains("%")
                    || InetAddresses.forString(client).isAnyLocalAddress()) {
                throw new IOException("the NFS client '" + client + "' is not a host's numeric address");
            }
            clients.add(InetAddresses.forString(client));
        }
        return clients;
    }

    /** {@code HOST:PORT/PATH}, with an IPv6 address in brackets. */
    static String nfsEndpoint(InetAddress address, int port, String path) {
        return HostAndPort.fromParts(InetAddresses.toAddrString(address), port) + path;
    }
}
