package io.ephio.request;

/**
 * One stage-in or stage-out. Both paths are as written, with their placeholders.
 *
 * @param service the exact name of a service of the same request, which is not a dataset
 * @param servicePath below the service's root, which is the empty path; it has no {@code ..}
 */
public record Transfer(Direction direction, String service, String servicePath, String outsidePath) {
    public String from() {
        return direction == Direction.IN ? outsidePath : inside();
    }

    public String to() {
        return direction == Direction.IN ? inside() : outsidePath;
    }

    private String inside() {
        return service + ":" + servicePath;
    }
}
