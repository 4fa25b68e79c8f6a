package io.ephio.lease;

import java.util.Map;

/**
 * The user that a job runs as, or that makes a workspace.
 *
 * @param groups the numbers of all of the user's groups, by name
 */
public record Owner(String name, long uid, long gid, String home, Map<String, Long> groups) {}
