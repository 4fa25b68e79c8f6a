/** Equal-cost routes through a fabric, over flat arrays. */
@NullMarked
package io.ephio.fabric.routes;

import org.jspecify.annotations.NullMarked;
