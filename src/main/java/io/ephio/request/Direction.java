package io.ephio.request;

import com.google.common.base.Ascii;

/** Into a service before the job, or out of it afterwards. */
public enum Direction {
    IN,
    OUT;

    public String word() {
        return Ascii.toLowerCase(name());
    }
}
