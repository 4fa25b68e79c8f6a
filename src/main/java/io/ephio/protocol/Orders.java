package io.ephio.protocol;

import java.util.List;
import java.util.UUID;

/**
 * All that should exist on one data node. A volume that is in neither list is unknown to the server: the agent
 * unexports it, keeps it, and reports it as {@link VolumeReport.State#UNKNOWN}.
 *
 * @param version equal for equal orders; the agent hands it back as {@link Report#applied}
 * @param release the only volumes that the agent may delete
 */
public record Orders(String version, List<VolumeOrder> volumes, List<UUID> release) {}
