package io.ephio.placement;

/** The answer to a request. */
public sealed interface Decision permits Placement, Refusal {}
