package io.ephio.slurm;

/** Our part of two fields of a job, which it shares with the user and with the site. */
final class JobTexts {
    private static final String PREFIX = "ephio: ";
    private static final String SEPARATOR = " | ";
    private static final String MARK = "ephio=1";

    private JobTexts() {}

    /** Keeps whatever the site wrote before our part. */
    static String comment(String present, String ours) {
        int start = present.startsWith(PREFIX) ? 0 : present.indexOf(SEPARATOR + PREFIX);
        String theirs = start < 0 ? present : present.substring(0, start);
        return (theirs.isEmpty() ? "" : theirs + SEPARATOR) + PREFIX + ours;
    }

    /** The result is a valid expression under {@code extra_constraints} if the user's text was. */
    static String marked(String extra) {
        if (extra.equals(MARK) || extra.endsWith("&" + MARK)) {
            return extra;
        }
        return extra.isEmpty() ? MARK : (extra.contains("|") ? "(" + extra + ")" : extra) + "&" + MARK;
    }

    /** The user's own text again: under {@code extra_constraints}, no node would match a pending job's mark. */
    static String unmarked(String extra) {
        if (!extra.endsWith("&" + MARK)) {
            return extra.equals(MARK) ? "" : extra;
        }
        String own = extra.substring(0, extra.length() - MARK.length() - 1);
        boolean wrapped = own.contains("|") && own.startsWith("(") && own.endsWith(")");
        return wrapped ? own.substring(1, own.length() - 1) : own;
    }
}
