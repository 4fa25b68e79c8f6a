package io.ephio.placement;

import java.util.BitSet;

/** A siting, and the very hosts that it takes, by their numbers. They must not be changed. */
record Berth(Siting siting, BitSet hosts) {}
