/** Keeps leases and volumes in the database. */
@NullMarked
package io.ephio.store;

import org.jspecify.annotations.NullMarked;
