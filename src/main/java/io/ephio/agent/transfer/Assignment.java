package io.ephio.agent.transfer;

import io.ephio.protocol.TransferOrder;
import java.util.List;

/**
 * All that a worker is told. Paths are text here, so that the agent's locale has no say in them.
 *
 * @param volumeRoot "" for a survey
 */
record Assignment(TransferOrder order, String volumeRoot, List<String> stagingRoots, String pool) {}
