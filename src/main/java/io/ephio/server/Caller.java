package io.ephio.server;

import jakarta.enterprise.context.RequestScoped;

/** The person who makes this call, as {@link Guard} found them. */
@RequestScoped
class Caller {
    private String name = "";
    private boolean administrator;

    void identify(String name, boolean administrator) {
        this.name = name;
        this.administrator = administrator;
    }

    String name() {
        return name;
    }

    /** The only user whose things the caller may see and touch, or "" for all. */
    String scope() {
        if (name.isEmpty()) {
            throw new IllegalStateException("this resource is not called by a person");
        }
        return administrator ? "" : name;
    }
}
