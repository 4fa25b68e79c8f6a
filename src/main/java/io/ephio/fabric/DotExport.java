package io.ephio.fabric;

import java.io.PrintWriter;
import java.math.BigDecimal;

/** Writes a fabric as Graphviz DOT that reads back with the same hosts, switches, cables and speeds. */
public final class DotExport {
    private DotExport() {}

    public static void write(Fabric fabric, PrintWriter out) {
        out.print("graph " + quoted(fabric.name()) + " {\n");
        fabric.switches().forEach(name -> out.print("  " + quoted(name) + " [function=switch, shape=box]\n"));
        fabric.hosts().forEach(name -> out.print("  " + quoted(name) + " [function=host]\n"));
        for (Cable cable : fabric.graph().edgeSet()) {
            String gigabits = BigDecimal.valueOf(cable.bytesPerSecond() * 8, 9)
                    .stripTrailingZeros()
                    .toPlainString();
            String attribute = cable.assumed() ? "style=dashed" : "speed=\"" + gigabits + "Gb/s\"";
            out.print("  " + quoted(cable.from()) + " -- " + quoted(cable.to()) + " [" + attribute + "]\n");
        }
        out.println("}");
    }

    private static String quoted(String name) {
        return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
