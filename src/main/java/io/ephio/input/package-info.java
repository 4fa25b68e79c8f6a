/** Reads what people wrote, and tells them what is wrong with it. */
@NullMarked
package io.ephio.input;

import org.jspecify.annotations.NullMarked;
