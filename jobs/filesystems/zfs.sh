#!/bin/sh
# The commands of zfs.ini. They touch no pool but the one on $FIOTREE_DEVICES.
# shellcheck disable=SC2086 # The devices are words.
set -eu
action=$1
shift

# zpool would give a whole disk partitions and wait for udev, but takes a node of another name as it is.
make_nodes() {
	nodes=
	for device in $FIOTREE_DEVICES; do
		cp -a --remove-destination "$device" "/dev/$pool.${device##*/}"
		nodes="$nodes /dev/$pool.${device##*/}"
	done
}

export_pool() {
	zpool export "$pool" && rm "/dev/$pool".*
}

openzfs() {
	[ -e /sys/module/zfs ] || modprobe zfs
	# The pool has a temporary name, which no other run uses, and is in no cache file.
	devices=${FIOTREE_DEVICES-}
	pool=fiotree-${devices##*/}
	case $action in
	create)
		make_nodes
		zpool create -f -o cachefile=none -m legacy -t "$pool" fiotree "$@" $nodes
		export_pool
		;;
	mount)
		make_nodes
		for node in $nodes; do
			set -- "$@" -d "$node"
		done
		zpool import -f -N -o cachefile=none "$@" -t fiotree "$pool"
		mount -t zfs -o "${FIOTREE_OPTIONS:-defaults}" "$pool" "$FIOTREE_MOUNT" ||
			{ export_pool && false; }
		;;
	settle) zpool sync "$pool" ;;
	unmount) umount "$FIOTREE_MOUNT" && export_pool ;;
	version) echo "OpenZFS $(cat /sys/module/zfs/version)" ;;
	esac
}

# Only this run sees these folders, so its daemon meets no other, and knows no pool of the machine.
start_daemon() {
	for state in /var/lib/zfs /var/lock/zfs /var/run/zfs; do
		mkdir -p $state
		findmnt -n -S fiotree -M $state >/dev/null || mount -t tmpfs fiotree $state
	done
	zfs-fuse --no-daemon --no-kstat-mount ${FIOTREE_OPTIONS:+-o "$FIOTREE_OPTIONS"} &
	echo $! >/var/run/zfs/pid
	until zpool list >/dev/null 2>&1; do
		kill -0 $!
		sleep 0.02
	done
}

zfs_fuse() {
	case $action in
	create)
		start_daemon
		zpool create -f -m "$FIOTREE_MOUNT" fiotree "$@" $FIOTREE_DEVICES
		zpool export fiotree
		kill $! && wait
		;;
	mount)
		start_daemon
		links=$(mktemp -d -p /var/run/zfs)
		ln -s $FIOTREE_DEVICES "$links"
		zpool import -f -d "$links" fiotree
		;;
	# It has no zpool sync, but a snapshot waits until all before it is written.
	settle) zfs snapshot fiotree@settled && zfs destroy fiotree@settled ;;
	unmount) zpool export fiotree && kill "$(cat /var/run/zfs/pid)" ;;
	version) echo "zfs-fuse with checksum $(cksum <"$(command -v zfs-fuse)" | cut -d ' ' -f 1)" ;;
	esac
}

if command -v zfs-fuse >/dev/null; then
	zfs_fuse "$@"
else
	openzfs "$@"
fi
