package io.ephio.agent.transfer;

import static io.ephio.protocol.TransferOrder.Kind.CHECK;
import static io.ephio.protocol.TransferOrder.Kind.IN;
import static io.ephio.protocol.TransferOrder.Kind.OUT;
import static io.ephio.protocol.TransferOrder.Kind.SURVEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.protocol.TransferReport;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest extends Site {
    @Test
    void anAwkwardTreeSurvivesTheWayInAndOut() throws Exception {
        shell("mkdir root/input; cd root/input\n" + AWKWARD_TREE);
        assertDone(run(assignment(IN, "", "input")));
        TransferReport out = run(assignment(OUT, "", "new/-out; $(id)"));

        assertDone(out);
        assertThat(out.doneBytes()).isEqualTo(out.totalBytes()).isGreaterThan(70 << 20);
        assertThat(describe("root/new/-out*")).isEqualTo(describe("root/input"));
        assertThat(shell("stat -c %b root/new/*/sparse")).isEqualTo(shell("stat -c %b root/input/sparse"));
        assertThat(shell("stat -c %a volume")).isEqualTo("700");
    }

    @Test
    void thousandsOfFilesAndOneOfSeveralPiecesArrive() throws Exception {
        shell(
                "cd volume; seq 9000000 >big; for d in {1..20}; do mkdir $d; for f in {1..250}; do echo $d $f >$d/$f; done; done");
        TransferReport report = run(assignment(OUT, "", "out"));
        assertDone(report);
        assertThat(report.entries()).isEqualTo(5022);
        assertThat(describe("root/out")).isEqualTo(describe("volume"));
    }

    @ParameterizedTest
    @CsvSource({"there, there/file", "new/, new/file", "new/name, new/name", "old, old", "link, there/file"})
    void aSingleFileGoesIntoAFolderOrTakesTheName(String destination, String place) throws Exception {
        shell("echo new >volume/file; cd root; mkdir there; echo old >old; ln -s there link");
        assertDone(run(assignment(OUT, "file", destination)));
        assertThat(shell("cat root/" + place)).isEqualTo("new");
    }

    @Test
    void theDestinationKeepsItsOtherFilesItsModesAndItsGroupBit() throws Exception {
        shell("""
                mkdir volume/{old,new}; echo new >volume/old/result
                mkdir -m 2770 root/out root/out/old; cd root/out; echo old >old/result; ln old/result earlier
                touch -r ../../volume/old/result old/result
                """);
        assertDone(run(assignment(OUT, "", "out")));
        assertThat(shell("cd root/out; cat old/result earlier; stat -c %a . old new; ls -A old"))
                .isEqualTo("new\nold\n2770\n2770\n2755\nresult");
    }

    @Test
    void aSecondRunMendsWhatACrashLeftAndCopiesNothingTwice() throws Exception {
        shell("cd volume\n" + AWKWARD_TREE);
        Assignment assignment = assignment(OUT, "", "out");
        assertDone(run(assignment));
        String inode = shell("stat -c %i root/out/large");
        shell("cd root/out; : >hard; rm sparse a/large");
        shell("echo half >" + new Drafts(assignment.order()).begin(root.resolve("out/sparse")));

        assertDone(run(assignment));
        assertThat(describe("root/out")).isEqualTo(describe("volume"));
        assertThat(shell("stat -c %i root/out/large")).isEqualTo(inode);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo new >volume/x; mkdir root/out/x",
                "mkdir volume/x; echo old >root/out/x",
                "ln -s $PWD/root/out/x volume/x; echo old >root/out/x",
                "mkdir volume/x elsewhere; echo new >volume/x/file; ln -s $PWD/elsewhere root/out/x"
            })
    void aClashOfTypesFailsAndChangesNothing(String clash) throws Exception {
        shell("mkdir root/out; echo new >volume/result; echo old >root/out/result; " + clash);
        String before = describe("root/out");
        assertFailed(run(assignment(OUT, "", "out")), "out/x", "is not replaced");
        assertThat(describe("root/out")).isEqualTo(before);
    }

    @Test
    void aLinkAtTheDestinationIsNotWrittenThrough() throws Exception {
        shell("echo new >volume/x; echo old >victim; ln -s ../victim root/x");
        assertDone(run(assignment(OUT, "", "")));
        assertThat(shell("cat victim root/x")).isEqualTo("old\nnew");
    }

    @Test
    void socketsAndFifosAreLeftOut() throws Exception {
        shell("mkfifo volume/fifo; touch volume/file");
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(volume.resolve("socket")));
        }
        assertDone(run(assignment(OUT, "", "out")));
        assertThat(shell("ls -A root/out")).isEqualTo("file");
    }

    @Test
    void aMissingSourceFailsWithItsPathAndCreatesNothing() throws Exception {
        assertFailed(run(assignment(IN, "input", "no/such")), root + "/no/such: No such file");
        assertFailed(run(assignment(SURVEY, "", "no/such")), root + "/no/such: No such file");
        assertFailed(run(assignment(OUT, "no\nresults", "out")), "no?results: No such file");
        assertThat(shell("find root volume -mindepth 1")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "rm a/nothing | is missing",
                "rmdir empty | is missing",
                "truncate -s 2 hard | has 2 bytes, not 4",
                "echo two >hard | differs from its source",
                "printf x 1<>sparse | differs from its source",
                "dd if=hard of=sparse bs=1 seek=73400000 conv=notrunc | differs from its source",
                "ln -sfn a relative | is not the link",
                "rm hard; cp a/b/file hard | is not the hard link",
                "rm a/nothing; mkfifo a/nothing | is not a file"
            })
    void verificationFindsWhatACopierGotWrong(String damage, String complaint) throws Exception {
        shell("cd volume\n" + AWKWARD_TREE + "cp -a . ../root; cd ../root; " + damage);
        List<Entry> entries = new ArrayList<>();
        Listing.read(volume, entries::add);
        var verification = new Verification(
                new Route(volume, root), new Drafts(assignment(OUT, "", "").order()));
        assertThatThrownBy(() -> {
                    verification.checkEntries(entries);
                    verification.checkContents(entries);
                })
                .hasMessageContainingAll(root.toString(), complaint);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo two >a/file; touch -d 2001-01-01 a/file",
                "chmod 600 a/file",
                "mv a/file a/other",
                "ln -sfn b link"
            })
    void anyChangeChangesTheFingerprintAndFailsTheStageIn(String change) throws Exception {
        shell("cd root; mkdir a; echo one >a/file; touch -d 2001-01-01 a/file; ln -s a link; sleep 0.02");
        String fingerprint = run(assignment(SURVEY, "", "")).fingerprint();
        assertDone(run(assignment(IN, "", "", 1, fingerprint)));
        assertThat(run(assignment(SURVEY, "", "")).fingerprint()).isEqualTo(fingerprint);

        shell("cd root; " + change);
        assertThat(run(assignment(SURVEY, "", "")).fingerprint()).isNotEmpty().isNotEqualTo(fingerprint);
        assertFailed(run(assignment(IN, "", "", 1, fingerprint)), "has changed");
    }

    @Test
    void aCheckFindsAFileThatWasReplacedSinceAndChangesNothing() throws Exception {
        shell("echo ours >volume/result");
        assertDone(run(assignment(OUT, "", "out")));
        assertDone(run(assignment(CHECK, "", "out")));
        shell("echo THEM >root/out/result");
        assertThat(run(assignment(CHECK, "", "out")).problem()).contains("out/result differs");
        assertThat(shell("cat root/out/result")).isEqualTo("THEM");
    }
}
