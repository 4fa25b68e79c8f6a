package io.ephio.agent.transfer;

import static io.ephio.protocol.TransferOrder.Kind.IN;
import static io.ephio.protocol.TransferOrder.Kind.OUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest extends Site {
    @ParameterizedTest
    @ValueSource(
            strings = {"../other", "../root2", "new/../../other", "link", "link/new", "link/../new", "new/../link"})
    void noPathLeavesItsBounds(String path) throws Exception {
        shell(
                "mkdir other; echo x | tee other/file volume/file root/file; ln -s ../other root/link; ln -s ../other volume/link");
        String before = describe(".");
        assertFailed(run(assignment(OUT, "", path)), "is not below a staging root");
        assertFailed(run(assignment(IN, "", path)), "is not below a staging root");
        assertFailed(run(assignment(OUT, path, "out")), "leads out of the volume");
        assertFailed(run(assignment(IN, path, "file")), "leads out of the volume");
        assertThat(describe(".")).isEqualTo(before);
    }

    @Test
    void aDanglingLinkIsNotFollowedOutOfBounds() throws Exception {
        shell("touch volume/file; ln -s ../new root/link");
        assertFailed(run(assignment(OUT, "file", "link")), "leads nowhere");
        assertThat(top.resolve("new")).doesNotExist();
    }

    @Test
    void aRootMayBeALinkAndAPathMayWanderWithinIt() throws Exception {
        shell("touch volume/file; ln -s root alias");
        assertDone(run(with(assignment(OUT, "", top + "/alias/new/../out"), top + "/alias", "/pool")));
        assertThat(root.resolve("out/file")).exists();
    }

    @Test
    void aRootThatIsMissingOrOnThePoolIsNotMounted() throws Exception {
        assertFailed(run(with(assignment(OUT, "", "proj/out"), root + "/proj", "/pool")), "is not mounted");
        assertFailed(run(with(assignment(OUT, "", "out"), root.toString(), top.toString())), "is not mounted");
        assertThat(root).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "/proj/out, false",
        "/bound/out, false",
        "/pool-too/out, false",
        "/home/user2, false",
        "/lustre2, false",
        "/home/user1/out, true",
        "/lustre, true",
        "/direct/out, true",
        "/two words/out, true"
    })
    void onlyMountedStorageOfTheSiteCounts(String folder, boolean counts) throws Exception {
        var mounts = new Mounts("""
                21 20 0:40 / /lustre rw shared:5 - lustre mgs@o2ib:/fs rw
                20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
                22 20 8:1 /srv /bound rw - ext4 /dev/sda1 rw
                23 20 9:0 / /pool rw - xfs /dev/md0 rw
                24 20 9:0 /x /pool-too rw - xfs /dev/md0 rw
                25 20 0:41 / /home rw - autofs auto.home rw
                26 25 0:42 / /home/user1 rw - nfs4 nas:/user1 rw
                27 20 0:43 / /direct rw - autofs systemd-1 rw
                28 27 0:44 / /direct rw - nfs4 nas:/direct rw
                29 20 0:45 / /two\\040words rw - nfs4 nas:/words rw
                """);
        assertThat(mounts.isSiteStorage(Path.of(folder), Path.of("/pool/ephio")))
                .isEqualTo(counts);
    }

    private static Assignment with(Assignment assignment, String root, String pool) {
        return new Assignment(assignment.order(), assignment.volumeRoot(), List.of(root), pool);
    }
}
