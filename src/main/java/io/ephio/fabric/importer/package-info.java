/** Reads the network maps that sites already have, with one reader for each format. */
@NullMarked
package io.ephio.fabric.importer;

import org.jspecify.annotations.NullMarked;
