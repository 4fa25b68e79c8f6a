/** Makes a data node's volumes and exports match the server's orders, and reports what exists. */
@NullMarked
package io.ephio.agent;

import org.jspecify.annotations.NullMarked;
