#!/bin/sh
# Serves the runner in a guest that booted from a disk image. $X is the disk that carries tar files
# both ways. The console carries only the size of each request, and single bytes in return.
# shellcheck disable=SC2317 # Requests call these functions.

export PATH=/sbin:/bin:/usr/sbin:/usr/bin:/usr/local/sbin:/usr/local/bin HOME=/tmp TMPDIR=/tmp
stty -echo

if [ "$(uname -s)" = FreeBSD ]; then
	# Otherwise every unmount is followed by reads that look for partitions and labels.
	sysctl kern.geom.notaste=1
	# Its tar formats lose the hard links between device nodes.
	pack() { tar --format newc -b 128 "$@"; }
	forget() { :; }
else
	pack() { tar "$@"; }
	# The host writes to the disks behind the page cache.
	forget() { for disk; do blockdev --flushbufs "$disk" || return; done; }
fi

# Usage: reply FOLDER NAME...
reply() {
	cd "$1" && shift || return
	for name; do
		shift
		[ ! -e "$name" ] || set -- "$@" "./$name"
	done
	# An archive cannot be empty.
	[ $# != 0 ] || set -- -C /tmp ./request
	pack -cf "$X" "$@" && forget "$X"
}

answer() {
	if [ "$1" = 0 ]; then printf '\002'; else printf '\003'; fi
}

while printf '\006'; do
	sleep 5 || break
done &
mount -t tmpfs tmpfs /tmp
answer $?
while read -r blocks; do
	[ -n "$blocks" ] || continue
	# shellcheck source=/dev/null
	forget "$X" && dd if="$X" bs=64k count="$blocks" 2>/dev/null | tar -xpf - -C /tmp &&
		(. /tmp/request)
	answer $?
done
