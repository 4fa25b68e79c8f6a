package io.ephio.request;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes a request of statements, and checks what they say of each other. */
final class Assembly {
    private final Map<String, Service> byVariable = new LinkedHashMap<>();
    private final List<Transfer> transfers = new ArrayList<>();

    private Assembly() {}

    /** The result is whole only if nothing was reported. A transfer may come before its service. */
    static Request of(List<Statement> statements, Reporter reporter) {
        var assembly = new Assembly();
        long services =
                statements.stream().filter(one -> one.verb().kind() != null).count();
        if (services > Grammar.MOST_SERVICES) {
            reporter.add(Cause.TOO_MANY_SERVICES, Grammar.MOST_SERVICES);
        } else if (statements.size() - services > Grammar.MOST_TRANSFERS) {
            reporter.add(Cause.TOO_MANY_TRANSFERS, Grammar.MOST_TRANSFERS);
        } else {
            statements.forEach(assembly::addIfService);
            statements.forEach(assembly::addIfTransfer);
        }
        return new Request(List.copyOf(assembly.byVariable.values()), assembly.transfers);
    }

    private void addIfService(Statement statement) {
        ServiceKind kind = statement.verb().kind();
        if (kind == null) {
            return;
        }
        Reporter reporter = statement.reporter();
        String from = statement.text(Key.FROM);
        if (from != null) {
            PathPattern.checkOutside(from, Cause.NODE_WITHOUT_SCRATCH, reporter.about(Key.FROM.word()));
        }
        String name = statement.has(Key.NAME) ? statement.text(Key.NAME) : kind.word();
        if (name == null) {
            return;
        }
        var service = new Service(
                kind,
                name,
                statement.amount(Key.SIZE),
                statement.amount(Key.BW),
                statement.text(Key.QOS),
                Arrays.stream(Hint.values())
                        .filter(hint -> Objects.equals(hint.word(), statement.text(Key.HINT)))
                        .findFirst()
                        .orElse(null),
                from,
                statement.has(Key.KEEP) ? Duration.ofSeconds(statement.amount(Key.KEEP)) : null,
                statement.text(Key.GROUP));
        Service earlier = byVariable.putIfAbsent(service.variable(), service);
        if (earlier != null) {
            reporter.add(Cause.SAME_NAME, earlier.name(), name, service.variable());
        } else if (Grammar.RESERVED_VARIABLES.contains(service.variable())) {
            reporter.add(Cause.RESERVED_NAME, name, service.variable());
        }
    }

    private void addIfTransfer(Statement statement) {
        Direction direction = statement.verb().direction();
        if (direction == null) {
            return;
        }
        Key insideKey = direction == Direction.IN ? Key.TO : Key.FROM;
        Key outsideKey = direction == Direction.IN ? Key.FROM : Key.TO;
        String inside = statement.text(insideKey);
        String outside = statement.text(outsideKey);
        if (inside == null || outside == null) {
            return;
        }
        Reporter aboutInside = statement.reporter().about(insideKey.word());
        Reporter aboutOutside = statement.reporter().about(outsideKey.word());

        String name = beforeColon(inside);
        String path = inside.substring(Math.min(name.length() + 1, inside.length()));
        Service service = byVariable.get(Service.variableOf(name));
        if (service == null) {
            reportNoService(inside, name, aboutInside);
        } else if (service.kind() == ServiceKind.DATASET) {
            aboutInside.add(Cause.DATASET_TRANSFER, service.name());
        } else {
            transfers.add(new Transfer(direction, service.name(), path, outside));
        }
        boolean perNode = service == null || service.kind().perNode();
        Cause noNode = direction == Direction.IN ? Cause.NODE_IN_STAGE_IN : perNode ? null : Cause.NODE_WITHOUT_SCRATCH;
        PathPattern.checkInside(path, noNode, aboutInside);
        if (outside.contains(":") && byVariable.containsKey(Service.variableOf(beforeColon(outside)))) {
            aboutOutside.add(Cause.IN_A_SERVICE, outside);
        }
        PathPattern.checkOutside(outside, noNode, aboutOutside);
    }

    private void reportNoService(String inside, String name, Reporter reporter) {
        if (name.isEmpty() || name.contains("/") || name.equals(inside)) {
            reporter.add(Cause.NOT_IN_A_SERVICE, inside);
        } else if (byVariable.isEmpty()) {
            reporter.add(Cause.NO_SERVICES, inside);
        } else {
            reporter.unknown(
                    "service",
                    name,
                    byVariable.values().stream().map(Service::name).toList());
        }
    }

    private static String beforeColon(String text) {
        return text.substring(0, (text + ":").indexOf(':'));
    }
}
