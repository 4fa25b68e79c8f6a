/** Chooses the shards of a request, keeps the ledger, and explains each decision. */
@NullMarked
package io.ephio.placement;

import org.jspecify.annotations.NullMarked;
