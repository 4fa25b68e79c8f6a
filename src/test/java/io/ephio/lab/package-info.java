/** Tests on real Slurm and real kernels. They drive the {@code lab/} commands, and so need root. */
@NullMarked
package io.ephio.lab;

import org.jspecify.annotations.NullMarked;
