package io.ephio.fabric.importer;

import io.ephio.fabric.HostNames;
import io.ephio.fabric.importer.Wiring.End;
import io.ephio.fabric.importer.Wiring.Kind;
import io.ephio.fabric.importer.Wiring.Wire;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes the management network out of a map. It touches every device, so it would seem the shortest way anywhere. */
final class ManagementNetwork {
    private static final Pattern NAME = Pattern.compile("(?i)mgmt|management|(?<![a-z])(?:oob|ipmi|bmc|mgt)");
    private static final Pattern PORT =
            Pattern.compile("(?i)(?:mgmt|management|ma|fxp|me|vme|ipmi|bmc|idrac|ilo)(?:Eth(?:ernet)?)? ?[\\d/.]*");

    private ManagementNetwork() {}

    static boolean isNamedSo(String name) {
        return NAME.matcher(name).find();
    }

    /** A management switch is named so, or has other switches' management ports and no trunk. None of {@code kept} is. */
    static void leaveOut(Wiring wiring, Set<String> kept) {
        Set<String> withSwitchPorts = wiring.wires.stream()
                .flatMap(wire -> wire.ends().stream())
                .filter(end -> DeviceKinds.isSwitchPort(end.port()))
                .map(End::device)
                .collect(Collectors.toSet());
        Set<Wire> cables = new HashSet<>();
        Set<String> left = new HashSet<>();
        Set<String> trunked = new HashSet<>();
        for (Wire wire : wiring.wires) {
            for (End end : wire.ends()) {
                if (PORT.matcher(end.port()).matches()
                        || (end.port().matches("eth0|em0") && withSwitchPorts.contains(end.device()))) {
                    cables.add(wire);
                    if (isSwitch(wiring, end.device())) {
                        left.add(wire.otherEnd(end).device());
                    }
                }
            }
            if (!cables.contains(wire) && wire.ends().stream().allMatch(end -> isSwitch(wiring, end.device()))) {
                wire.ends().forEach(end -> trunked.add(end.device()));
            }
        }
        left.removeIf(device -> trunked.contains(device) || !isSwitch(wiring, device));
        wiring.devices.forEach((device, kind) -> {
            if (kind == Kind.MANAGEMENT_SWITCH || (kind == Kind.SWITCH && isNamedSo(device))) {
                left.add(device);
            }
        });
        left.removeAll(kept);
        remove(wiring, cables, left);
    }

    /** Hosts that were on the management network alone go with it. */
    private static void remove(Wiring wiring, Set<Wire> cables, Set<String> switches) {
        Set<String> stranded = cabled(wiring);
        int before = wiring.wires.size();
        wiring.wires.removeIf(
                wire -> cables.contains(wire) || wire.ends().stream().anyMatch(end -> switches.contains(end.device())));
        stranded.removeAll(cabled(wiring));
        stranded.removeIf(device -> isSwitch(wiring, device));
        stranded.addAll(switches);
        wiring.devices.keySet().removeAll(stranded);
        if (wiring.wires.size() < before) {
            wiring.notes.add("cables left out as the management network: " + (before - wiring.wires.size())
                    + (stranded.isEmpty() ? "" : ", with " + HostNames.summary(stranded)));
        }
    }

    private static Set<String> cabled(Wiring wiring) {
        return wiring.wires.stream()
                .flatMap(wire -> wire.ends().stream())
                .map(End::device)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static boolean isSwitch(Wiring wiring, String device) {
        return wiring.devices.get(device) == Kind.SWITCH;
    }
}
