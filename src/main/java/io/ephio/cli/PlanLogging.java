package io.ephio.cli;

/** Keeps the solver's logging out of the output of commands that run it without Quarkus. */
final class PlanLogging {
    private PlanLogging() {}

    /** Must come before any library makes a logger, or on Java 21 and later the log manager complains at exit. */
    static void nameManager() {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    }
}
