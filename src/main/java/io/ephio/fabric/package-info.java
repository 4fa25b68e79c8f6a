/** One physical network as a JGraphT graph: hosts, switches and cables. */
@NullMarked
package io.ephio.fabric;

import org.jspecify.annotations.NullMarked;
