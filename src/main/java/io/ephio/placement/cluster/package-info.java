/** What a site has: its fabrics, data nodes and islands, as cluster.yaml describes them. */
@NullMarked
package io.ephio.placement.cluster;

import org.jspecify.annotations.NullMarked;
