package io.ephio.lease;

/** The user that a job runs as. */
public record Owner(String name, long uid, long gid) {}
