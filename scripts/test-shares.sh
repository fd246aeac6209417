#!/bin/sh
# Runs tests/infra/check_shares.py in Debian's user-mode-linux, for a machine whose own kernel mounts no shares.
# The guest sees this machine's files read-only, and has no network. The arguments are options for pytest.
set -eu
cd "$(dirname "$0")/.."
guest=$(mktemp -d)
trap 'rm -rf "$guest"' EXIT
# The servers need a file system with extended attributes and file handles.
mkfs.ext4 -q "$guest/disk" 2G
mkdir "$guest/lib" "$guest/out"
ln -s /usr/lib/uml/modules "$guest/lib/modules"
printf '#!/bin/sh\nexec /sbin/modprobe --dirname %s "$@"\n' "$guest" >"$guest/modprobe"

cat >"$guest/init" <<END
#!/bin/sh
export PATH="$PATH" PYTHONPATH="$PWD" LANG=C.UTF-8 HOME=/mnt TMPDIR=/mnt IN_GUEST=1
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mkdir /dev/shm && mount -t tmpfs tmpfs /dev/shm && mount -t tmpfs tmpfs /run
mount /dev/ubda /mnt
mount -t hostfs -o "$guest/out" hostfs "$guest/out"
ulimit -n 65536
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with no second address, Ganesha cannot resolve 127.0.0.1
echo "$guest/modprobe" >/proc/sys/kernel/modprobe
mount -t tmpfs tmpfs /var/lib/nfs && mkdir /var/lib/nfs/v4recovery && touch /var/lib/nfs/etab
"$guest/modprobe" nfsd && mount -t nfsd nfsd /proc/fs/nfsd
cd "$PWD" && .venv/bin/pytest -p no:cacheprovider tests/infra/check_shares.py $* && touch "$guest/out/passed"
echo o >/proc/sysrq-trigger
sleep 60
END
chmod +x "$guest/init" "$guest/modprobe"
# The guest has one processor, and its system calls are quicker if it stays on one of ours.
taskset --cpu-list 0 linux.uml mem=4G rootfstype=hostfs ro quiet con=null con0=null,fd:1 \
    "ubda=$guest/disk" "uml_dir=$guest" "init=$guest/init"
test -e "$guest/out/passed"
