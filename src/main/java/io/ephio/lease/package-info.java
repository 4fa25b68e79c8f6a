/** The life cycle of leases. Nothing here is thread-safe but {@link io.ephio.lease.Writer}, which runs all the rest. */
@NullMarked
package io.ephio.lease;

import org.jspecify.annotations.NullMarked;
