package io.ephio.agent;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The configuration of one ganesha process. It holds only numbers, ids and the agent's own paths. */
final class GaneshaConfig {
    private GaneshaConfig() {}

    static String of(GaneshaPorts.Claim claim, InetAddress address, Path state, Path root, List<InetAddress> clients) {
        String allowed = clients.stream()
                .map(client ->
                        "    CLIENT { Clients = " + InetAddresses.toAddrString(client) + "; Access_Type = RW; }\n")
                .distinct()
                .collect(Collectors.joining());
        // Linux takes servers that give the same owner for one server, and would send an export's requests to another.
        // Other processes change the volume meanwhile, so neither attributes nor folders are cached.
        return String.format(
                Locale.ROOT,
                """
            NFS_CORE_PARAM {
                Protocols = 4;
                Bind_addr = %2$s;
                NFS_Port = %3$d;
                Enable_UDP = false;
                Enable_NLM = false;
                Enable_RQUOTA = false;
                RPC_Max_Connections = 100000;
                Enable_RPC_Cred_Fallback = true;
                Dbus_Name_Prefix = "ephio%3$d";
            }
            NFSV4 {
                Graceless = true;
                Only_Numeric_Owners = true;
                Server_Owner = "%1$s";
                Server_Scope = "%1$s";
                RecoveryRoot = "%4$s";
            }
            NFS_KRB5 { Active_krb5 = false; }
            MDCACHE { Dir_Chunk = 0; }
            LOG {
                Default_Log_Level = CRIT;
                COMPONENTS { INIT = EVENT; CONFIG = EVENT; }
            }
            EXPORT {
                Export_Id = 1;
                Path = "%5$s";
                Pseudo = "/";
                FSAL { Name = VFS; }
                Protocols = 4;
                Transports = TCP;
                SecType = sys;
                PrivilegedPort = true;
                Squash = root_squash;
                Manage_Gids = true;
                Attr_Expiration_Time = 0;
                Access_Type = None;
            %6$s}
            """,
                claim.export(),
                InetAddresses.toAddrString(address),
                claim.port(),
                state,
                root,
                allowed);
    }
}
