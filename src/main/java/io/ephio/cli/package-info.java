/** The picocli commands. Results go to standard output, all else to standard error. */
@NullMarked
package io.ephio.cli;

import org.jspecify.annotations.NullMarked;
