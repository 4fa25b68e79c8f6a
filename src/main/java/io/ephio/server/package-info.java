/** REST resources, authentication and wiring. */
@NullMarked
package io.ephio.server;

import org.jspecify.annotations.NullMarked;
