package io.ephio.lab;

import java.util.stream.Stream;

/** A test's own folder in a user's home, which is below a staging root. */
record Folder(Lab lab, String user, String path) {
    static Folder of(Lab lab, String user) {
        return new Folder(
                lab,
                user,
                lab.as(user, "mktemp", "-d", "/home/" + user + "/XXXXXXXX").ok());
    }

    /** Runs a bash script here, as the user. */
    Outcome run(String script) {
        return lab.as(user, "env", "--chdir", path, "bash", "-euo", "pipefail", "-c", script);
    }

    String read(String file) {
        return run("cat " + file).ok();
    }

    /** The job's relative paths start here. */
    Job submit(String script, String... options) {
        Stream<String> here = Stream.of("--chdir=" + path, "--output=/home/" + user + "/slurm-%j.out");
        return Job.submitAs(
                user, lab, script, Stream.concat(here, Stream.of(options)).toArray(String[]::new));
    }

    /** To the data nodes, the subfolder becomes a file system that fills at once. */
    Cover fill(String name) {
        return cover(name, "mount -t tmpfs -o size=64k,mode=777 full \"$1\"");
    }

    /** To the data nodes, the subfolder becomes a file system whose server never answers. */
    Cover hang(String name) {
        return cover(name, """
                exec 3<>/dev/fuse
                mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0,allow_other hung "$1"
                setsid sleep infinity </dev/null &>/dev/null &
                """);
    }

    private Cover cover(String name, String mount) {
        run("mkdir -p " + name).ok();
        var cover = new Cover(lab, path + "/" + name);
        lab.onDataNodes(mount, cover.path);
        return cover;
    }

    /** A mount that hides a folder from the data nodes. */
    record Cover(Lab lab, String path) {
        /** Whatever hangs on it goes on hanging. */
        void lift() {
            lab.onDataNodes("umount --lazy --no-canonicalize \"$1\"", path);
        }
    }
}
