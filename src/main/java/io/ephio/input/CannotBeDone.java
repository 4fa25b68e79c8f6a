package io.ephio.input;

/** Good input that cannot be acted on. The message says why; a command exits with status 1. */
public final class CannotBeDone extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CannotBeDone(String reason) {
        super(reason);
    }

    public CannotBeDone(String reason, Throwable cause) {
        super(reason, cause);
    }
}
