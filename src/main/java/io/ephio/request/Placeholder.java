package io.ephio.request;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.Optional;

/** What a path may hold that is known only when the job runs. */
enum Placeholder {
    JOB("%j"),
    ARRAY_JOB("%A"),
    ARRAY_TASK("%a"),
    USER("%u", "$USER", "${USER}"),
    JOB_NAME("%x"),
    NODE("%N"),
    PERCENT("%%"),
    HOME("~", "$HOME", "${HOME}");

    private final ImmutableList<String> spellings;

    Placeholder(String... spellings) {
        this.spellings = ImmutableList.copyOf(spellings);
    }

    static Optional<Placeholder> spelt(String text) {
        return Arrays.stream(values())
                .filter(placeholder -> placeholder.spellings.contains(text))
                .findFirst();
    }

    ImmutableList<String> spellings() {
        return spellings;
    }
}
