/** The directive grammar: what a job asks for, and why a request is refused. */
@NullMarked
package io.ephio.request;

import org.jspecify.annotations.NullMarked;
