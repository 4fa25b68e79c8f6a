package io.ephio.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.fabric.Fabric;
import io.ephio.fabric.FabricKind;
import io.ephio.placement.cluster.Cluster;
import io.ephio.placement.cluster.DataNode;
import io.ephio.request.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackingTest {
    /** The data nodes are made exactly as large as one way to deal the volumes out needs. */
    @Property(tries = 100, seed = "6")
    void servicesThatFitExactlyAreNotRefused(@ForAll long seed) {
        var random = new Random(seed);
        List<String> nodes = List.of("cn0", "cn1", "cn2");
        long[] capacities = {1, 1, 1};
        var services = new ArrayList<Service>();
        for (int i = 0; i < 4; i++) {
            long size = random.nextInt(5, 100) * RandomSite.GB;
            services.add(Service.scratch("s" + i, size, 0));
            nodes.forEach(node -> capacities[random.nextInt(capacities.length)] += size);
        }
        Fabric.Builder fabric = Fabric.builder("data", FabricKind.ROCE_V2).switches(List.of("leaf"));
        List<DataNode> dataNodes = IntStream.range(0, capacities.length)
                .mapToObj(i -> DataNode.of("dn" + i, capacities[i], 10 * RandomSite.GB))
                .toList();
        Stream.concat(nodes.stream(), dataNodes.stream().map(DataNode::name))
                .forEach(host -> fabric.cable(host, "leaf", 10 * RandomSite.GB));
        var cluster = new Cluster(List.of(fabric.build()), dataNodes, Map.of());
        var placer = new Placer(cluster, Policy.defaults());
        assertThat(placer.place(services, nodes, placer.newLedger(), Conditions.NONE))
                .isInstanceOfSatisfying(
                        Placement.class,
                        placement -> new Verifier(cluster, Policy.defaults()).checkTogether(placement.shards()));
    }
}
