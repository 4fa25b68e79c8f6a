/** Replays a trace of jobs through the placement code, and reports what they would have got. */
@NullMarked
package io.ephio.simulation;

import org.jspecify.annotations.NullMarked;
