package io.ephio.request;

import java.util.List;
import java.util.stream.IntStream;

/** Requests that Java and Lua are both tested on. */
final class Cases {
    record Refused(String text, String message) {}

    static final String EVERYTHING = """
            #EPHIO scratch size=500GB bw=2GB/s          # one each; "not a quote
            #EPHIO SHARED Size=4 tib bw=80Gb/s qos=premium hint=Small-Files
            #EPHIO dataset name=train-set from='~/my images'
            #EPHIO workspace name=run42 keep=7d \\
            #EPHIO     group=lab.x
            #EPHIO stage-in from=/proj/a#1 to=Shared:input; stage-out from=scratch: to="$HOME/é;/%j/%N"
            """;

    static final List<Refused> REFUSED = List.of(
            new Refused("#EPHIO # nothing", "asks for nothing"),
            new Refused("#ephio scratch size=1G", "asks for nothing"),
            new Refused("#EPHIOscratch size=1G", "followed by a plain space"),
            new Refused("#EPHIO scratch size=1G # capacity=2G", "ephio's key is 'size='"),
            new Refused("scratch size=1G\033[2J", "control character"),
            new Refused("scratch size='1G", "never closed"),
            new Refused("scratch \\ \nsize=1G", "last character of its line"),
            new Refused("scratch\u00a0size=1G", "not ASCII"),
            new Refused("scrach size=1G", "unknown verb 'scrach'; did you mean 'scratch'?"),
            new Refused("scratch sise=1 GB", "scratch: unknown key 'sise'; did you mean 'size'?"),
            new Refused("dataset from=/a size=1G", "unknown key 'size'; use one of name, from, bw, qos, hint"),
            new Refused("scratch size=1G hint=temporry", "did you mean 'temporary'?"),
            new Refused("scratch size = 1G", "'size' is not key=value"),
            new Refused("scratch size=1G shared size=1G", "'shared' starts another statement"),
            new Refused("scratch size=1G SIZE=2G", "'size' is given twice"),
            new Refused("scratch bw=1GB/s", "'size=' is missing"),
            new Refused("scratch size=500", "scratch size: '500' has no unit"),
            new Refused("scratch size=0G", "is zero"),
            new Refused("scratch size=-1G", "is negative"),
            new Refused("scratch size=1152921504606846976.1B", "too large"),
            new Refused("scratch size=1,5 TB", "write '1.5TB'"),
            new Refused("scratch size=big", "not a number"),
            new Refused("scratch size=1G bw=1gb/s", "bits or bytes"),
            new Refused("scratch size=1G bw=1GB", "did you mean '1GB/s'?"),
            new Refused("workspace keep=1fortnight", "unknown unit"),
            new Refused("scratch size=1G name=../x", "must be a letter, then"),
            new Refused("scratch size=1G name=" + "n".repeat(65), "limit of 64 characters"),
            new Refused("scratch size=1G; scratch size=2G", "two services have one name"),
            new Refused("scratch name=a-b size=1G; shared name=A_B size=1G", "would both set EPHIO_A_B"),
            new Refused("scratch name=java-options size=1G", "EPHIO_JAVA_OPTIONS, which is one of ephio's own"),
            new Refused("stage-in from=/a to=shared:b", "the request has none"),
            new Refused("shared size=1G; stage-in from=/a to=sharde:b", "did you mean 'shared'?"),
            new Refused("shared size=1G; stage-in from=/a to=/b", "must be SERVICE:path"),
            new Refused("shared size=1G; stage-out from=shared:a to=shared:b", "must be outside"),
            new Refused("dataset from=/a; stage-out from=dataset:a to=/b", "read-only"),
            new Refused("shared size=1G; stage-in from=/a to=shared:b/../..", "could lead out"),
            new Refused("shared size=1G; stage-in from=/a to=shared:$HOME", "no meaning inside"),
            new Refused("shared size=1G; stage-out from=shared:a to=/b/%N", "a stage-out from a scratch"),
            new Refused("scratch size=1G; stage-in from=/a/%N to=scratch:", "before the job's nodes are known"),
            new Refused("scratch size=1G; stage-in from=/a to=scratch:%N", "before the job's nodes are known"),
            new Refused("dataset from=/a/%J", "unknown placeholder '%J'"),
            new Refused("dataset from=$SCRATCH/a", "'$SCRATCH' cannot be expanded"),
            new Refused("dataset from=${HOME}/$USER_2", "'$USER_2' cannot be expanded"),
            new Refused("dataset from=~user2/a", "another user's home"),
            new Refused("scrach;".repeat(21), "there are more problems"),
            new Refused(services(17), "limit of 16 services"),
            new Refused(services(1) + "stage-in from=a to=s0:;".repeat(65), "limit of 64 transfers"),
            new Refused("dataset from=" + "é".repeat(4090), "limit of 8192 bytes"));

    private Cases() {}

    static String services(int count) {
        return String.join(
                "",
                IntStream.range(0, count)
                        .mapToObj(i -> "scratch size=1G name=s" + i + ";")
                        .toList());
    }
}
