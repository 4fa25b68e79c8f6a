package io.ephio.input;

import java.util.List;

/** Input that cannot be used. The message names each cause, one a line; a command exits with status 2. */
public final class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInput(String problem) {
        super(problem);
    }

    public BadInput(List<String> problems) {
        this(String.join("\n", problems));
    }

    /** The same problems, each after a place such as {@code cluster.yaml:12}. */
    public BadInput at(String place) {
        return new BadInput(problems().stream().map(line -> place + ": " + line).toList());
    }

    public List<String> problems() {
        return String.valueOf(getMessage()).lines().toList();
    }
}
