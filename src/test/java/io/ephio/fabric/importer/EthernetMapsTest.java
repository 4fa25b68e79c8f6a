package io.ephio.fabric.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.fabric.Fabric;
import org.junit.jupiter.api.Test;

class EthernetMapsTest extends Maps {
    @Test
    void aCablingPlanLosesItsManagementNetwork() {
        Fabric fabric = read("""
                /* rack 1 */ // plan
                graph "dc 1" {
                  "a" [function="leaf" label=<<b>A</b>>]; "oob-server"; "x9" [function="oob-switch"]
                  "a":"swp1" -- "b":"swp1" [speed="100G"]
                  "b":"swp1" -- "a":"swp1"
                  "a":"swp2" -- "b":"swp2" [label="uplink"]
                  "a":"swp3" -- "w1":"eth1"; "b:swp3" -- "w1:eth2"
                  "stub" [function="fake"] "a":"swp9" -- "stub":"eth1"
                  "a":"eth0" -- "closet":"swp1"
                  "w1":"eth0" -- "closet":"swp2"
                  "w1":"eth3" -- "x9":"swp2"
                  "oob-server":"eth1" -- "closet":"swp3"
                }
                """);
        assertThat(cables(fabric)).containsExactly("a b", "a b 100Gb/s", "a w1", "b w1");
        assertThat(fabric.hosts()).containsExactly("w1");
        assertThat(fabric.notes()).contains("cables left out as the management network: 4, with closet,oob-server,x9");
    }

    @Test
    void aBareDrawingHasItsSwitchesToldByTheirPlace() {
        Fabric fabric = read("""
                digraph
                {
                  rankdir=LR; edge [speed="25Gb/s"]
                  subgraph left { {p q} -> m-1 }
                  m-1 -> t -> m-2 -> r; t -> m-1
                }""");
        assertThat(fabric.switches()).containsExactlyInAnyOrder("m-1", "m-2", "t");
        assertThat(cables(fabric)).hasSize(5).allMatch(cable -> cable.endsWith("25Gb/s"));
    }

    @Test
    void aBadPlanHasItsLineAndCause() {
        refused("graph {\n a -- b\n c -- ;\n}", "map:3: expected a name, not ';'");
        refused("graph {\n a -- \"b\n}", "map:2: this quote is never closed");
        refused("graph {\n a -- b\n", "the end of the file");
        refused("graph " + "{".repeat(10_000), "limit of 32");
    }

    @Test
    void bothShapesOfLldpMeetAndACableSeenTwiceCountsOnce() {
        write("t1.example.org.json", """
                {"lldp": [{"interface": [
                  {"name": "swp1", "via": "LLDP", "chassis": [{"id": [{"value": "1"}], "name": [{"value": "w1.example.org"}]}],
                   "port": [{"id": [{"type": "mac", "value": "02:00:00:00:00:01"}], "descr": [{"value": "ens1"}]}]},
                  {"name": "swp2", "via": "LLDP", "chassis": [{"id": [{"value": "2"}], "name": [{"value": "w2"}]}],
                   "port": [{"id": [{"type": "ifname", "value": "eth1"}]}]},
                  {"name": "swp3", "via": "LLDP", "chassis": [{"id": [{"type": "mac", "value": "02:03"}]}]}]}]}""");
        String toSwitch = """
                {"via": "LLDP", "chassis": {"T1": {"id": {"value": "9"}, "capability": {"type": "Bridge", "enabled": true}}},
                 "port": {"id": {"type": "local", "value": "517"}}}""";
        write("w1.json", "$ lldpctl -f json\n{\"lldp\": {\"interface\": {\"ens1\": " + toSwitch + "}}}\n$ exit");
        write("w2.json", "{\"lldp\": {\"interface\": [{\"eth1\": " + toSwitch + "}, {\"eth2\": " + toSwitch + "}]}}");
        write("w3.json", "{\"lldp\": {}}");
        Fabric fabric = MapFile.open(folder).fabric();
        assertThat(cables(fabric)).containsExactly("t1 w1", "t1 w2", "t1 w2");
        assertThat(fabric.hosts()).containsExactly("w1", "w2", "w3");
        assertThat(fabric.cableCount()).isEqualTo(4);

        write("w3.json", "banner\n{\"lldp\":\n oops}");
        assertThatThrownBy(() -> MapFile.open(folder).fabric()).hasMessageContaining("w3.json:3: not valid JSON");
    }
}
