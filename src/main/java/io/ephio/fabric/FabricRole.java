package io.ephio.fabric;

/** What a site uses a fabric for. */
public enum FabricRole {
    MANAGEMENT("management", false),
    CONTROL("control", false),
    BULK("bulk", true),
    LOW_LATENCY("low-latency", true);

    private final String word;
    private final boolean carriesStorage;

    FabricRole(String word, boolean carriesStorage) {
        this.word = word;
        this.carriesStorage = carriesStorage;
    }

    /** As cluster.yaml spells it. */
    public String word() {
        return word;
    }

    public boolean carriesStorage() {
        return carriesStorage;
    }
}
