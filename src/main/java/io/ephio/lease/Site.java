package io.ephio.lease;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ephio.placement.Placer;
import io.ephio.placement.Policy;
import io.ephio.placement.cluster.Cluster;
import io.ephio.placement.cluster.DataNode;

/** The cluster and the policy in force. A reload builds a whole new one, away from the writer's thread. */
public record Site(Cluster cluster, Policy policy, Placer placer, ImmutableMap<String, DataNode> dataNodes) {
    public static Site of(Cluster cluster, Policy policy) {
        return new Site(
                cluster, policy, new Placer(cluster, policy), Maps.uniqueIndex(cluster.dataNodes(), DataNode::name));
    }
}
