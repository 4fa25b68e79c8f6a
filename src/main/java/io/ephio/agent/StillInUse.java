package io.ephio.agent;

import java.io.IOException;

/** Something else must let go of a volume first. Nothing is broken, so the volume is busy and has not failed. */
final class StillInUse extends IOException {
    private static final long serialVersionUID = 1;

    StillInUse(String what) {
        super(what + " is still in use");
    }
}
