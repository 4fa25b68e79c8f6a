package io.ephio.fabric.importer;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.ephio.fabric.HostNames;
import io.ephio.fabric.importer.Wiring.End;
import io.ephio.fabric.importer.Wiring.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells switches from hosts in the maps that do not: by ports, then by name, and last by place in the network. */
final class DeviceKinds {
    private static final Pattern TELLING_WORD = Pattern.compile("(?i)(?<![a-z])(?:"
            + "([a-z]*(?:leaf|spine|switch)|sw|tor|core|agg|aggr|exit|border|router)"
            + "|[a-z]*(?:server|host|node)|srv|cn|dn|gpu|dgx|compute|storage|login)(?![a-z])");
    private static final Pattern SWITCH_PORT = Pattern.compile("(?i)swp\\d.*|[a-z]*Ethernet ?-?\\d.*|(?:[gx]e|et)-\\d.*"
            + "|(?:Eth?|Gi|Te|Fo|Hu|e) ?\\d+[/-]\\d.*|(?:ten|forty|hundred)GigE.*");
    /** Only a server names its ports by their slot. */
    private static final Pattern SLOT_PORT = Pattern.compile("(?:en|ib)[ops]\\d.*");
    /** A server's usual ports, which a switch that runs plain Linux has too. */
    private static final Pattern LINUX_PORT = Pattern.compile("(?:eth|ib|em|bond)\\d+");

    private final Wiring wiring;
    private final SetMultimap<String, String> ports = HashMultimap.create();
    private final SetMultimap<String, String> neighbours = HashMultimap.create();

    private DeviceKinds(Wiring wiring) {
        this.wiring = wiring;
        for (Wiring.Wire wire : wiring.wires) {
            for (End end : wire.ends()) {
                ports.put(end.device(), end.port());
                neighbours.put(end.device(), wire.otherEnd(end).device());
            }
        }
    }

    /** Leaves no device of unknown kind. */
    static void settle(Wiring wiring) {
        new DeviceKinds(wiring).settle();
    }

    /** The last telling word decides, as in {@code leaf1-server2} and {@code gpu-leaf1}. */
    static Kind byName(String name) {
        Kind kind = Kind.UNKNOWN;
        for (Matcher word = TELLING_WORD.matcher(name); word.find(); ) {
            kind = word.group(1) == null ? Kind.HOST : Kind.SWITCH;
        }
        return kind;
    }

    static boolean isSwitchPort(String port) {
        return SWITCH_PORT.matcher(port).matches();
    }

    private void settle() {
        List<String> open =
                wiring.devices.keySet().stream().filter(this::isOpen).toList();
        open.forEach(device -> wiring.device(device, bySigns(device)));
        Map<String, Kind> guesses = new HashMap<>();
        open.stream().filter(this::isOpen).forEach(device -> guesses.put(device, byPlace(device)));
        guesses.forEach(wiring::device);
        List<String> switches = open.stream()
                .filter(device -> wiring.devices.get(device) == Kind.SWITCH)
                .toList();
        if (!switches.isEmpty()) {
            wiring.notes.add("taken for switches, from their ports, names and cables: " + HostNames.summary(switches));
        }
    }

    private boolean isOpen(String device) {
        Kind kind = wiring.devices.get(device);
        return kind == Kind.UNKNOWN || kind == Kind.FORWARDER;
    }

    private Kind bySigns(String device) {
        Set<String> own = ports.get(device);
        if (own.stream().anyMatch(DeviceKinds::isSwitchPort)) {
            return Kind.SWITCH;
        }
        return own.stream().anyMatch(SLOT_PORT.asMatchPredicate()) ? Kind.HOST : byName(device);
    }

    private Kind byPlace(String device) {
        Set<String> others = neighbours.get(device);
        if (others.size() > 1 && others.stream().anyMatch(this::isEdge)) {
            return Kind.SWITCH;
        }
        if (ports.get(device).stream().allMatch(LINUX_PORT.asMatchPredicate())) {
            return Kind.HOST;
        }
        // Where all the switches around it show what they are, a device that does not is a host with several rails.
        boolean amongSwitches = others.stream().allMatch(other -> wiring.devices.get(other) == Kind.SWITCH);
        boolean forwards = wiring.devices.get(device) == Kind.FORWARDER || (others.size() > 1 && !amongSwitches);
        return forwards ? Kind.SWITCH : Kind.HOST;
    }

    /** True of a host, and of what hangs on a single neighbour and shows no sign of forwarding. */
    private boolean isEdge(String device) {
        Kind kind = wiring.devices.get(device);
        return kind == Kind.HOST
                || (kind == Kind.UNKNOWN && neighbours.get(device).size() == 1);
    }
}
