/** Stage-ins, stage-outs and surveys, each made by a worker process that runs as the user. */
@NullMarked
package io.ephio.agent.transfer;

import org.jspecify.annotations.NullMarked;
