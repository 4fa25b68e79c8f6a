# shellcheck shell=bash
# Sourced by every lab command: where things are, and how to get onto a node.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin
umask 022

# shellcheck disable=SC2034 # The commands use it.
lab=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
state=/var/lib/ephio-lab/${EPHIO_LAB:-default}

say() { echo "lab: $*" >&2; }
die() { say "$@"; exit 1; }
usage() { echo "usage: lab/${0##*/} $*" >&2; exit 2; }

[[ ${EPHIO_LAB:-default} =~ ^[A-Za-z0-9][A-Za-z0-9_-]*$ ]] || die "EPHIO_LAB takes letters, digits, - and _"
((EUID == 0)) || die "the lab makes namespaces and mounts, so it must run as root"

# A daemon that inherited a pipe of our caller would keep that caller waiting. Descriptor 255 is the script.
for descriptor in /proc/"$$"/fd/*; do
    descriptor=${descriptor##*/}
    if ((descriptor > 2 && descriptor != 255)); then exec {descriptor}>&-; fi
done

# await SECONDS WHAT COMMAND...: repeats the command until it succeeds.
await() {
    local deadline=$((SECONDS + $1)) what=$2
    shift 2
    until "$@"; do
        ((SECONDS < deadline)) || die "gave up waiting for $what"
        sleep 0.5
    done
}

# each FUNCTION WORD...: calls the function on all words at once, and fails if any call does.
each() {
    local word call calls=() status=0
    for word in "${@:2}"; do
        "$1" "$word" &
        calls+=($!)
    done
    for call in "${calls[@]}"; do wait "$call" || status=$?; done
    return "$status"
}

# The command line is checked because a recorded process id may have been reused since.
is_up() { [[ -s $state/pid ]] && grep -qszxF "$state/lib/init" "/proc/$(<"$state/pid")/cmdline"; }
require_up() { is_up || die "no lab is up; run lab/up slurm or lab/up fabric"; }

# nodes [PREFIX]: the names of the lab's nodes.
nodes() { awk -v prefix="^${1:-}" '!/^#/ && $1 ~ prefix { print $1 }' "$state/site/nodes"; }
is_guest() { [[ -e $state/nodes/$1/guest ]]; }

# on NODE COMMAND...: runs it as root, in a clean environment.
on() {
    local node=$1 terminal=-T
    shift
    nodes | grep -xF -- "$node" >/dev/null || die "this lab has no node '$node', only $(nodes | xargs)"
    if is_guest "$node"; then
        [[ -t 0 && -t 1 ]] && terminal=-t
        on ctl ssh "$terminal" "$node" "cd /; $(printf '%q ' "$@"); exit"
    else
        env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
            HOME=/root LANG=C.UTF-8 TERM="${TERM:-dumb}" \
            nsenter --target "$(<"$state/pid")" --pid --mount \
            nsenter --target "$(<"$state/nodes/$node/pid")" --mount --net --uts --ipc -- "$@"
    fi
}

# control start|stop|kill server|DATA_NODE: acts on that ephio process.
control() {
    require_up
    if [[ $2 == server ]]; then
        on ctl lab-service "$1" server </dev/null
    elif [[ $2 == dn* ]]; then
        on "$2" lab-service "$1" agent </dev/null
    else
        die "'$2' is neither 'server' nor a data node ($(nodes dn | xargs))"
    fi
}
