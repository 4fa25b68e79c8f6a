package io.ephio.server;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The one role that may call a resource. A resource without this is for administrators. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@interface CalledBy {
    Role value();
}
