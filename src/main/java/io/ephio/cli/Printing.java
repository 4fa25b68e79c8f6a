package io.ephio.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that prints its result, and fails by throwing. */
abstract class Printing implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    abstract void run(PrintWriter out) throws IOException, InterruptedException;

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    @Override
    public final Integer call() throws IOException, InterruptedException {
        run(spec.commandLine().getOut());
        spec.commandLine().getOut().flush();
        return 0;
    }

    final void warn(List<String> warnings) {
        warnings.forEach(warning -> err().println("ephio: warning: " + warning));
    }
}
