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
    static final Answer GONE = new Answer(Verdict.GONE, "");

    public boolean settled() {
        return verdict != Verdict.BUSY;
    }
}
