package io.ephio.input;

import java.util.regex.Pattern;

/** Undoes what saving a terminal session adds to a file. Every line keeps its number. */
public final class TerminalLog {
    private static final char ESCAPE = 0x1b;
    private static final Pattern ESCAPES = Pattern.compile("\\e\\[[0-9;?]{0,32}[A-Za-z]|\\e][^\\a\\n]{0,256}\\a");
    private static final Pattern PROMPT = Pattern.compile("(?:\\([\\w.-]++\\) )?(?:"
            + "\\[[\\w.-]++@[^\\]]{1,200}] ?[$#%>]"
            + "|[\\w.-]++@[\\w.-]++[: ]?[^\\s$#%>]{0,200} ?[$#%>]"
            + "|[\\w.-]++:[~/]\\S{0,200} ?[$#>]"
            + "|-?(?:ba)?sh-[\\d.]++[$#]"
            + "|\\$(?: |$)"
            + "|Script (?:started|done)|Last login:|=~=~=~=|```)");

    private TerminalLog() {}

    /** The text without colours, with bare line feeds, and with plain spaces for no-break ones. */
    public static String plain(String text) {
        String lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', '\n');
        String bare = lines.indexOf(ESCAPE) < 0 ? lines : ESCAPES.matcher(lines).replaceAll("");
        return bare.replace('\u00A0', ' ');
    }

    /** True of a shell's prompt with its command, and of what a recorder writes around a session. */
    public static boolean isPrompt(String line) {
        return PROMPT.matcher(line).lookingAt();
    }

    /** The text with each prompt's line left empty. */
    public static String withoutPrompts(String text) {
        return String.join(
                "\n", text.lines().map(line -> isPrompt(line) ? "" : line).toList());
    }
}
