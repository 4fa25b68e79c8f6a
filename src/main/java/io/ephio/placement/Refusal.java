package io.ephio.placement;

/**
 * Why a request gets nothing.
 *
 * @param message what was asked, what is left and what would fit
 * @param forever true if waiting cannot help: it would not fit with every data node up and empty
 */
public record Refusal(String rule, String message, boolean forever) implements Decision {}
