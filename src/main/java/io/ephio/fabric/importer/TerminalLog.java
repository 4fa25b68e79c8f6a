package io.ephio.fabric.importer;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/** Undoes what saving a terminal session adds to a file. Every line keeps its number. */
final class TerminalLog {
    private static final Pattern CONTROLS =
            Pattern.compile("\\e\\[[0-9;?]{0,32}[A-Za-z]|\\e][^\\a\\n]{0,256}\\a|(?<!\\r)\\r++(?=\\n)");
    private static final CharMatcher CONTROL_START = CharMatcher.anyOf("\r\u001b");
    private static final Pattern PROMPT = Pattern.compile("(?:\\([\\w.-]++\\) )?(?:"
            + "\\[[\\w.-]++@[^\\]]{1,200}] ?[$#%>]"
            + "|[\\w.-]++@[\\w.-]++[: ]?[^\\s$#%>]{0,200} ?[$#%>]"
            + "|[\\w.-]++:[~/]\\S{0,200} ?[$#>]"
            + "|-?(?:ba)?sh-[\\d.]++[$#]"
            + "|\\$(?: |$)"
            + "|Script (?:started|done)|Last login:|=~=~=~=|```)");

    private TerminalLog() {}

    /** The text without colours, with bare line feeds, and with plain spaces for no-break ones. */
    static String plain(String text) {
        String bare = CONTROL_START.matchesAnyOf(text) ? CONTROLS.matcher(text).replaceAll("") : text;
        return bare.replace('\r', '\n').replace('\u00A0', ' ');
    }

    /** True of a shell's prompt with its command, and of what a recorder writes around a session. */
    static boolean isPrompt(String line) {
        return PROMPT.matcher(line).lookingAt();
    }

    /** The text with each prompt's line left empty. */
    static String withoutPrompts(String text) {
        return String.join(
                "\n", text.lines().map(line -> isPrompt(line) ? "" : line).toList());
    }
}
