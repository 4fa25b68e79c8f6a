package io.ephio.protocol;

/** What the server says of a command that it has carried out. */
public record Done(String message) {}
