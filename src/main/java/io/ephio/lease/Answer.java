package io.ephio.lease;

/** What a hook is told: a verdict, then a reason or the lines that it asked for. */
public record Answer(Verdict verdict, String text) {
    /** What the hook should do. */
    public enum Verdict {
        READY,
        /** Ask again. */
        BUSY,
        FAILED,
        /** There is no such lease any more. */
        GONE
    }

    static final Answer READY = new Answer(Verdict.READY, "");
    public static final Answer BUSY = new Answer(Verdict.BUSY, "");
    /** Busy for a moment only, so that the answer is worth waiting for. */
    static final Answer SOON = new Answer(Verdict.BUSY, "steering");

    static final Answer GONE = new Answer(Verdict.GONE, "");

    public boolean lasts() {
        return !equals(SOON);
    }

    public boolean settled() {
        return verdict != Verdict.BUSY;
    }
}
