package io.ephio.request;

import static io.ephio.request.Key.BW;
import static io.ephio.request.Key.FROM;
import static io.ephio.request.Key.GROUP;
import static io.ephio.request.Key.HINT;
import static io.ephio.request.Key.KEEP;
import static io.ephio.request.Key.NAME;
import static io.ephio.request.Key.QOS;
import static io.ephio.request.Key.SIZE;
import static io.ephio.request.Key.TO;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first word of a statement. It asks for a service of some kind, or for a transfer in some direction. */
record Verb(
        String word, @Nullable ServiceKind kind, @Nullable Direction direction, List<Key> keys, List<Key> required) {
    static final List<Verb> ALL = List.of(
            service(ServiceKind.SCRATCH, List.of(NAME, SIZE, BW, QOS, HINT), SIZE),
            service(ServiceKind.SHARED, List.of(NAME, SIZE, BW, QOS, HINT), SIZE),
            service(ServiceKind.DATASET, List.of(NAME, FROM, BW, QOS, HINT), FROM),
            service(ServiceKind.WORKSPACE, List.of(NAME, SIZE, BW, QOS, HINT, KEEP, GROUP)),
            transfer(Direction.IN),
            transfer(Direction.OUT));

    static final List<String> WORDS = ALL.stream().map(Verb::word).toList();

    private static Verb service(ServiceKind kind, List<Key> keys, Key... required) {
        return new Verb(kind.word(), kind, null, keys, List.of(required));
    }

    private static Verb transfer(Direction direction) {
        return new Verb("stage-" + direction.word(), null, direction, List.of(FROM, TO), List.of(FROM, TO));
    }

    List<String> keyWords() {
        return keys.stream().map(Key::word).toList();
    }
}
