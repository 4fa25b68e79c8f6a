/** The records that server, agents, hooks and commands exchange, and how they reach the server. */
@NullMarked
package io.ephio.protocol;

import org.jspecify.annotations.NullMarked;
