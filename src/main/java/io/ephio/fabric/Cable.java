package io.ephio.fabric;

/** One full-duplex cable. Its ends differ, and at least one is a switch. Parallel cables are never equal. */
public final class Cable {
    private final String from;
    private final String to;
    private final long bytesPerSecond;
    private final boolean assumed;

    Cable(String from, String to, long bytesPerSecond, boolean assumed) {
        this.from = from;
        this.to = to;
        this.bytesPerSecond = bytesPerSecond;
        this.assumed = assumed;
    }

    public String from() {
        return from;
    }

    public String to() {
        return to;
    }

    public String otherEnd(String end) {
        return end.equals(from) ? to : from;
    }

    /** In each direction. */
    public long bytesPerSecond() {
        return bytesPerSecond;
    }

    /** True if no file gave the speed. */
    public boolean assumed() {
        return assumed;
    }

    @Override
    public String toString() {
        return from + ":" + to;
    }
}
