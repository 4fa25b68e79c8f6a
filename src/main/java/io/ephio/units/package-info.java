/** Sizes, rates, durations and hostlists, read exactly and written so that they read back. */
@NullMarked
package io.ephio.units;

import org.jspecify.annotations.NullMarked;
