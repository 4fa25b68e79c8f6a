package io.ephio.fabric.importer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.fabric.Fabric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmMapsTest extends Maps {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n3\nSwitchName=top Switches=s[1-2]\n",
                "\uFEFFswitchname=top\tSWITCHES = s1, s2 # root\r\nSwitchName=s1 \\\r\n Nodes=n1,\\\r\n n2,n1\r\nNodes=\"n3\" SwitchName=s2 LinkSpeed=9",
                "SwitchName=s1 Nodes=n[1, 2] SwitchName=s2 Nodes=n3 SwitchName=top Switches=s[1-2] Nodes=n[1-3]",
                """
                Welcome to the login node
                \u001b[1m[user1@login ~]$\u001b[0m scontrol show topology | grep SwitchName=
                SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[1-2] Switches=(null)\r\r
                scontrol: error: something passing
                SwitchName=s2 Level=0 LinkSpeed=1 Nodes=n3
                SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-3] Switches=s[1-2]
                user1@login:~$ date
                Monday
                """,
                """
                $ cat topology.yaml
                - {topology: other, flat: true}
                - cluster_default: True
                  topology: main
                  tree:
                    switches:
                      - {switch: top, children: [s1, s2]}
                      - switch: s1
                        nodes: n[1-2]
                      - {switch: s2, nodes: n3}
                """
            })
    void everyWayOfWritingATreeReadsTheSame(String text) {
        Fabric fabric = read(text);
        assertThat(cables(fabric)).containsExactly("n1 s1", "n2 s1", "n3 s2", "s1 top", "s2 top");
        assertThat(fabric.hosts()).containsExactlyInAnyOrder("n1", "n2", "n3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BlockSizes=1,2\nBlockName=b1 Nodes=n1\nBlockName=b2 Nodes=n2",
                "BlockName=b1 BlockIndex=0 Nodes=n1 BlockSize=1\nBlockName=b2 BlockIndex=1 Nodes=n2 BlockSize=1\nAggregatedBlock=b[1-2] BlockIndex=2 Nodes=n[1-2] BlockSize=2",
                "- topology: t\n  block:\n    block_sizes: [1]\n    blocks: [{block: b1, nodes: n1}, {block: b2, nodes: n2}]"
            })
    void blocksHangUnderOneMadeUpSwitch(String text) {
        Fabric fabric = read(text);
        assertThat(cables(fabric)).containsExactly("all-blocks b1", "all-blocks b2", "b1 n1", "b2 n2");
        assertThat(fabric.notes()).anyMatch(note -> note.contains("blocks name no switches"));
    }

    @Test
    void aNodeMayHaveTwoLeavesAndASwitchTheNameOfANode() {
        assertThat(cables(read("SwitchName=a Nodes=a,b\nSwitchName=s Nodes=b")))
                .containsExactly("a a-switch", "a-switch b", "b s");
    }

    @Test
    void includesAreRelativeToTheirFileAndCannotLoop() {
        write("rack1.conf", "SwitchName=s1 Nodes=n1");
        write("rack2.conf", "SwitchName=s2 Nodes=n2");
        assertThat(cables(read("include rack*.conf"))).containsExactly("n1 s1", "n2 s2");
        write("back", "\nInclude ./map");
        refused("Include back", "back:2: ", "includes itself");
        refused("Include gone", "map:1: ", "gone: no such file");
    }

    @Test
    void eachMistakeHasItsLineAndCause() {
        refused(
                "SwitchName=a Node=n1\nSwitchName=b Nodes=n[1-\nSwitchName=c Nodes n3\nn4,n5\nNodes=n6",
                "map:1: unknown key 'Node'; did you mean 'Nodes'?",
                "map:2: the hostlist",
                "map:3: 'Nodes' follows",
                "map:4: expected SwitchName",
                "map:5: SwitchName=NAME or BlockName=NAME is missing");
        refused("SwitchName=leaf1 Nodes=n1\nSwitchName=top Switches=leaf2", "map:2: ", "did you mean 'leaf1'?");
        refused("SwitchName=a Nodes=n1\nSwitchName=a Nodes=n2", "map:2: 'a' is already defined");
        refused("SwitchName=a Switches=b\nSwitchName=b Switches=a", "map:1: a loop");
        refused("SwitchName=a Nodes=n[1-999999999]", "map:1: ", "limit");
        refused("- topology: f\n  flat: true", "map:1: ", "no tree and no blocks");
        refused("#SwitchName=a Nodes=n1\nBlockSizes=4", "describes no switch");
        refused("# nothing\n", "all comments");
        refused("SwitchName=\"a Nodes=n1\"", "map:1: quotes must enclose");
        refused("hello", "not a network map");
    }
}
