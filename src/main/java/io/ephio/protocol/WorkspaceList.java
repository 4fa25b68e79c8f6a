package io.ephio.protocol;

import com.google.common.base.Strings;
import java.util.List;

/** What {@code ephio workspace list} shows. */
public record WorkspaceList(List<Entry> workspaces) {
    /**
     * One workspace.
     *
     * @param group "" if it is its owner's alone
     * @param expires in ISO 8601
     * @param jobs those that use it now
     * @param warning "" unless it expires soon, or has
     */
    public record Entry(
            String name,
            String owner,
            String group,
            long sizeBytes,
            String dataNode,
            String expires,
            List<String> jobs,
            String warning) {}

    /**
     * A workspace to make or to change.
     *
     * @param size as a directive has it; "" if not given, like the rest
     * @param owner for an administrator who acts on someone else's
     */
    public record Wish(String name, String size, String keep, String group, String owner) {
        /** A caller may leave fields out. */
        public Wish {
            name = Strings.nullToEmpty(name);
            size = Strings.nullToEmpty(size);
            keep = Strings.nullToEmpty(keep);
            group = Strings.nullToEmpty(group);
            owner = Strings.nullToEmpty(owner);
        }
    }
}
