package io.ephio.request;

import java.util.List;

/** What a job asks for, in the order written. */
public record Request(List<Service> services, List<Transfer> transfers) {
    public Request {
        services = List.copyOf(services);
        transfers = List.copyOf(transfers);
    }
}
