/** Speaks to Slurm through the generated slurmrestd client. */
@NullMarked
package io.ephio.slurm;

import org.jspecify.annotations.NullMarked;
