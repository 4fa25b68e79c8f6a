package io.ephio.fabric.importer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.fabric.Fabric;
import java.util.List;
import org.junit.jupiter.api.Test;

class IbnetdiscoverTest extends Maps {
    private static final String RECORDS = """
            # Topology file
            vendid=0x2c9
            Switch 41 "S-00000000000000a1"  # "MF0;big:CS7500/L01/U1" enhanced port 0 lid 1 lmc 0
            [1][ext 7] "H-0000000000000001"[1](1)  # "cn1 HCA-1" lid 3 4xHDR
            [2] "H-0000000000000003"[1](3)  # "MT4123 ConnectX6   Mellanox Technologies" lid 3 4xHDR
            [3] "H-0000000000000004"[1](4)  # "MT4123 ConnectX6   Mellanox Technologies" lid 3 4xHDR
            [4] "S-00000000000000b2"[1]  # "Rack # 4" lid 2 4xFDR10
            [5] "S-00000000000000b2"[2]  # "Rack # 4" lid 2 4xFDR
            [6] "S-00000000000000a1"[7]  # "MF0;big:CS7500/L01/U1" lid 1 4xEDR
            [7] "S-00000000000000a1"[6]  # "MF0;big:CS7500/L01/U1" lid 1 4xEDR
            [41] "H-0000000000000009"[1](9)  # "Mellanox Technologies Aggregation Node" lid 9 4xHDR

            vendid=0x2c9
            Switch 36 "S-B2"  # "Rack # 4" base port 0 lid 2 lmc 0
            [1] "S-00000000000000a1"[4]  # "MF0;big:CS7500/L01/U1" lid 1 1xFDR10
            [2] "S-00000000000000a1"[5]  # "MF0;big:CS7500/L01/U1" lid 1 4xFDR
            [3] "H-0000000000000002"[1](2)  # "cn1 HCA-2" lid 4 4x???

            vendid=0x2c9
            Ca 1 "H-0000000000000001"  # "cn1 HCA-1"
            [1](1)  "S-00000000000000a1"[1][ext 7]  # lid 3 lmc 0 "MF0;big:CS7500/L01/U1" lid 1 4xHDR
            """;

    @Test
    void countsHostsByNameAndCablesByPortsHoweverTheDumpWasSaved() {
        List<String> forms = List.of(
                RECORDS,
                RECORDS.replace("Mellanox Technologies Aggregation Node", "sharp1") + "devid=0xcf09\nCa 1 \"H-9\"",
                "login# ibnetdiscover\r\nibwarn: [7] mad_rpc: failed\r\n" + RECORDS.replace("\n", "\r\n") + "login# ",
                RECORDS.replaceAll("(?<=[\\])\"]) +(?=[\"#l])| (?=\\dx)|(?<=Switch) ", ""),
                RECORDS.replace("[2] \"S-0000", "[2] \"S-00src/query_smp.c:197; umad failed\n00"));
        for (String form : forms) {
            Fabric fabric = read(form);
            assertThat(fabric.hosts()).containsExactly("cn1");
            assertThat(cables(fabric))
                    .containsExactly(
                            "Rack-4 big-L01 10Gb/s", "Rack-4 big-L01 54.56Gb/s", "Rack-4 cn1", "big-L01 cn1 200Gb/s");
            assertThat(fabric.cableCount()).isEqualTo(7);
            assertThat(fabric.notes()).contains("adapters with no host name, not counted as hosts: 2");
        }
    }

    @Test
    void thePortsFormKeepsSwitchesOfOneDescriptionApart() {
        Fabric fabric = read("""
                DR path slid 0; dlid 0; 0,1 -> new Switch {00000000000000a1} portnum 0 lid 0-0 ""
                CA     3  1 0x0000000000000011 4x QDR - SW     1  1 0x00000000000000a1 ( 'cn1 HCA-1' - 'edge' )
                SW     1  1 0x00000000000000a1 4x QDR - CA     3  1 0x0000000000000011 ( 'edge' - 'cn1 HCA-1' )
                SW     1  2 0x00000000000000a1 12x DDR - SW     2  2 0x00000000000000a2 ( 'edge' - 'edge' )
                SW     2  3 0x00000000000000a2 4x ???                                    'edge'
                """);
        assertThat(cables(fabric))
                .containsExactly("S-00000000000000a1 S-00000000000000a2 48Gb/s", "S-00000000000000a1 cn1 32Gb/s");
    }

    @Test
    void aDamagedDumpIsRefusedOrFlagged() {
        refused(RECORDS + "[2](2) \"S-0000", "map:22: expected a port");
        refused("vendid=0x2c9\n[1] \"S-a1\"[1]", "map:2: a port stands before");
        refused("Ca 1 \"H-01\" # \"cn1 HCA-1\"", "describes no switch");
        assertThat(read(RECORDS.substring(0, RECORDS.indexOf("[6]"))).notes())
                .anyMatch(note -> note.contains("cut short"));
    }
}
