package io.ephio.fabric;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import io.ephio.units.Hostlist;
import java.util.Collection;

/** The names of hosts and switches, made shorter. */
public final class HostNames {
    private static final int LONGEST_SUMMARY = 200;

    private HostNames() {}

    /** As Slurm usually knows a host. An IP address stays whole. */
    public static String withoutDomain(String name) {
        int dot = name.indexOf('.');
        return dot <= 0 || InetAddresses.isInetAddress(name) ? name : name.substring(0, dot);
    }

    /** A hostlist for a person to read, cut to fit a line or two. */
    public static String summary(Collection<String> names) {
        return Ascii.truncate(Hostlist.compress(names), LONGEST_SUMMARY, "...");
    }
}
