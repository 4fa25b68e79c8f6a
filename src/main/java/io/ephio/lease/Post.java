package io.ephio.lease;

/** Reaches a user who is not looking. */
public interface Post {
    /** Returns at once, and may fail in silence. */
    void send(String user, String subject, String text);
}
