package io.ephio.fabric.importer;

import io.ephio.input.BadInput;
import io.ephio.input.Words;

/** The words and signs of a DOT file, one at a time. */
final class DotTokens {
    private final String text;
    private int at;
    private int start;
    private String token = "";
    private boolean name;
    private boolean quoted;

    DotTokens(String text, int from) {
        this.text = text;
        this.at = from;
    }

    /** The line of the token at hand. */
    long line() {
        return text.chars().limit(start).filter(c -> c == '\n').count() + 1;
    }

    boolean isName() {
        return name;
    }

    /** True if the token at hand is this sign or keyword. */
    boolean is(String word) {
        return !quoted && token.equalsIgnoreCase(word);
    }

    boolean skip(String word) {
        boolean found = is(word);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String word) {
        if (!skip(word)) {
            throw unexpected("'" + word + "'");
        }
    }

    String name() {
        if (!name) {
            throw unexpected("a name");
        }
        String found = token;
        advance();
        return found;
    }

    void advance() {
        skipSpace();
        start = at;
        quoted = text.startsWith("\"", at) || text.startsWith("<", at);
        name = quoted || inWord();
        if (quoted) {
            token = text.charAt(at) == '"' ? string() : html();
            return;
        }
        if (name) {
            while (inWord()) {
                at++;
            }
        } else {
            at = Math.min(text.length(), at + (atEdge() ? 2 : 1));
        }
        token = text.substring(start, at);
    }

    private BadInput unexpected(String wanted) {
        return new BadInput("expected " + wanted + ", not "
                + (start == text.length() ? "the end of the file" : Words.quote(token)));
    }

    private boolean atEdge() {
        return text.startsWith("--", at) || text.startsWith("->", at);
    }

    /** Graphviz wants quotes around a name with a hyphen, a dot or a slash, but people leave them out. */
    private boolean inWord() {
        return at < text.length()
                && !atEdge()
                && !text.startsWith("//", at)
                && !text.startsWith("/*", at)
                && (Character.isLetterOrDigit(text.charAt(at)) || "_.-/".indexOf(text.charAt(at)) >= 0);
    }

    private void skipSpace() {
        while (at < text.length()) {
            if (text.startsWith("//", at) || text.charAt(at) == '#') {
                skipPast("\n");
            } else if (text.startsWith("/*", at)) {
                skipPast("*/");
            } else if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else {
                return;
            }
        }
    }

    private void skipPast(String end) {
        int found = text.indexOf(end, at + 1);
        at = found < 0 ? text.length() : found + end.length();
    }

    private String string() {
        var value = new StringBuilder();
        for (at++; at < text.length(); at++) {
            if (text.charAt(at) == '"') {
                at++;
                return value.toString();
            } else if (text.startsWith("\\\n", at)) {
                at++;
            } else {
                boolean escaped = text.startsWith("\\\"", at) || text.startsWith("\\\\", at);
                value.append(text.charAt(escaped ? ++at : at));
            }
        }
        throw new BadInput("this quote is never closed");
    }

    private String html() {
        int depth = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == '<') {
                depth++;
            } else if (c == '>' && --depth == 0) {
                return text.substring(start + 1, at - 1);
            }
        }
        throw new BadInput("this '<' is never closed");
    }
}
