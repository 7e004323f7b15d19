#!/bin/sh
# The commands of ufs.ini.
action=$1
shift

if [ "$(uname -s)" != FreeBSD ]; then
	echo "ufs needs FreeBSD; add --set guest=IMAGE" >&2
	exit 127
fi

# The newfs of FreeBSD 15 turns soft updates on by itself.
create() {
	newfs "$@" "$FIOTREE_DEVICES" || return
	for option; do
		case $option in -U* | -j*) return ;; esac
	done
	tunefs -n disable "$FIOTREE_DEVICES"
}

# It is consistent if preening, which only frees what has leaked and corrects counts, leaves nothing
# for a full check. With a journal the first pass only replays it, and leaves some counts wrong.
# Damage gets the repair that a person would start. The report quotes the last lines.
check() {
	if found=$(fsck_ffs -p "$FIOTREE_DEVICES" 2>&1 && fsck_ffs -pf "$FIOTREE_DEVICES" 2>&1) &&
		found=$(fsck_ffs -fn "$FIOTREE_DEVICES" 2>&1); then
		found=$(echo "$found" | grep -B 3 '? no') || return 0
	fi
	fsck_ffs -fy "$FIOTREE_DEVICES" >/dev/null || fsck_ffs -fy "$FIOTREE_DEVICES" >/dev/null
	echo "$found"
	return 1
}

case $action in
create) create "$@" ;;
check) check ;;
version) echo "UFS of $(uname -sr)" ;;
esac
