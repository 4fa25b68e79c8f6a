package io.ephio.agent.transfer;

import static io.ephio.protocol.TransferOrder.Kind.IN;
import static io.ephio.protocol.TransferOrder.Kind.OUT;
import static io.ephio.protocol.TransferOrder.Kind.SURVEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.protocol.TransferOrder.Kind;
import io.ephio.protocol.TransferReport;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers that change to another user, on real mounts. Needs root. */
class TransferIT extends Site {
    private static final long USER = 61001;
    private static final String OWN = "\nchown -hR 61001:61001 ";

    @BeforeEach
    void makeUser() throws Exception {
        // A checkout may be in a folder that only root can enter.
        shell("cp -r '" + WorkerProcess.ownClasses() + "' classes; chmod -R a+rX classes\n" + """
                echo user1:x:61001:61001::/:/bin/false >passwd
                echo project:x:61002:user1 >group
                """ + OWN
                + "volume root");
    }

    @AfterEach
    void unmount() throws Exception {
        shell("for folder in volume root; do ! mountpoint -q $folder || umount --lazy $folder; done");
    }

    /** Gives the worker a user database of the test's own, in a mount namespace. */
    private List<String> command(Assignment assignment) {
        String script = "mount --bind $0/passwd /etc/passwd && mount --bind $0/group /etc/group && exec \"$@\"";
        List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", script, top.toString()));
        command.addAll(WorkerProcess.commandAs(assignment.order(), top.resolve("classes")));
        return command;
    }

    private Transfer start(Assignment assignment) {
        return Transfer.start(assignment, command(assignment), new Turns(1, 1), () -> {});
    }

    private TransferReport asUser(Kind kind, String inside, String outside) throws Exception {
        return end(start(assignment(kind, inside, outside, USER, "")));
    }

    @Test
    void theWorkerHasTheUsersGroupsAndOwnsWhatItCopies() throws Exception {
        shell("install -d -m 2770 -g 61002 root/project; install -m 4750 -g 61002 passwd root/project/tool");
        assertDone(asUser(IN, "sub/", "project/tool"));
        assertDone(asUser(OUT, "", "project/out"));
        assertThat(shell("stat -c '%u %g %a' volume/sub/tool root/project/out/sub/tool"))
                .isEqualTo("61001 61001 750\n61001 61002 750");
    }

    @Test
    void theWorkerHasNoPrivilegesAndDiesWithItsParent() throws Exception {
        var parent = new FutureTask<>(() -> {
            var worker = new WorkerProcess(command(assignment(OUT, "", "out", USER, "")));
            await(() -> runningWorker().isPresent());
            assertThat(shell("cd /proc/" + runningWorker().orElseThrow().pid() + "; cat status environ"))
                    .contains("Uid:\t61001\t61001\t61001\t61001", "NoNewPrivs:\t1", "CapPrm:\t0000000000000000")
                    .doesNotContain("HOME=");
            return worker;
        });
        new Thread(parent).start();
        WorkerProcess worker = parent.get();
        try (worker) {
            await(() -> runningWorker().isEmpty());
        }
    }

    private Optional<ProcessHandle> runningWorker() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").matches("\\S*/java .*" + top + ".*"))
                .findAny();
    }

    @Test
    void aUserWhomTheDataNodeDoesNotKnowIsToldSo() throws Exception {
        assertFailed(end(start(assignment(OUT, "", "out", 61003, ""))), "uid 61003 not found");
    }

    @Test
    void whatTheUserCannotReadOrWriteStaysSo() throws Exception {
        shell(
                "cd root; mkdir a b closed; install -m 640 ../passwd a/secret; mkdir -m 700 b/secret; ln -s a/secret link");
        assertFailed(asUser(IN, "", "link"), "a/secret: Permission denied");
        assertFailed(asUser(SURVEY, "", "a"), "a/secret: Permission denied");
        assertFailed(asUser(SURVEY, "", "b"), "b/secret", "Permission denied");
        assertFailed(asUser(OUT, "", "closed/out"), "closed/out: Permission denied");
        assertThat(volume).isEmptyDirectory();
    }

    @Test
    void whatTheUserLockedIsStagedOutAndStaysLocked() throws Exception {
        shell("cd volume; mkdir -p a/b; echo x >a/b/small; seq 400000 >a/large" + OWN + ".; chmod -R 0 a");
        String before = describe("volume");
        assertDone(asUser(OUT, "a", "a"));
        assertThat(describe("root")).isEqualTo(describe("volume")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"head -c 3M /dev/urandom >more", "for f in {1..9}; do head -c 300K /dev/urandom >$f; done"})
    void aFullDestinationFailsAndKeepsTheEarlierResult(String results) throws Exception {
        shell("mount -t tmpfs -o size=2M full root; echo old >root/result; cd volume; echo new >result; " + results
                + OWN + ". ../root");
        assertFailed(asUser(OUT, "", ""), root.toString(), "No space left on device");
        assertThat(shell("cat root/result volume/result; find root -name '.ephio*'"))
                .isEqualTo("old\nnew");

        shell("mount -o remount,size=4M root");
        assertDone(asUser(OUT, "", ""));
        assertThat(describe("root")).isEqualTo(describe("volume"));
    }

    @Test
    void aFolderOfTheRootFileSystemIsNotAMountedRoot() throws Exception {
        shell("mount --bind -o ro /etc root");
        assertFailed(asUser(OUT, "", "out"), "is not mounted");
    }

    @Test
    void aStoppedWorkerRemovesItsDrafts() throws Exception {
        shell("truncate -s 1T volume/result; echo old >root/result");
        Transfer transfer = start(assignment(OUT, "", "", USER, ""));
        await(() -> transfer.report().doneBytes() > 0 || transfer.hasEnded());
        transfer.stop();
        assertFailed(end(transfer), "stopped");
        assertThat(shell("ls -A root; cat root/result")).isEqualTo("result\nold");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                AWKWARD_TREE,
                "seq 30000 | xargs touch",
                "printf '%0250d\\n' {1..4000} | xargs touch; for f in {1..3000}; do echo >$f; done",
                "seq 3000 | xargs mkdir; seq 1000 | sed \"s|^|$(printf %080d)/link|\" | xargs ln -st .",
                "head -c 300M <(yes) >large",
                "{ echo; head -c 16383 /dev/zero; } >comb; for i in {1..12}; do cat comb comb >x; mv x comb; done; fallocate -d comb"
            })
    void aSurveyedVolumeHoldsTheFolderWithLittleWaste(String tree) throws Exception {
        shell("cd root\n" + tree + OWN + ".");
        TransferReport survey = asUser(SURVEY, "", "");
        assertDone(survey);
        shell("truncate -s " + survey.totalBytes() + " image; mkfs.ext4 -qF -m0 -b4096 -I256 -N" + survey.entries()
                + " -O^has_journal,^resize_inode -Eroot_owner=61001:61001 image; mount -o loop image volume");
        assertDone(end(start(assignment(IN, "", "", USER, survey.fingerprint()))));
        long free = Files.getFileStore(volume).getUsableSpace();
        assertThat(free).isLessThan(survey.totalBytes() / 10 + (4 << 20));
    }
}
