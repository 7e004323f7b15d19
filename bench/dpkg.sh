#!/bin/bash
# Whether tree_mix=package asks of a device what dpkg asks, for an upgrade of the same files.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

source=${SOURCE:-gen:source,entries=2000}
engine extract --tree_source="$source" >/dev/null
mkdir t/fiotree/DEBIAN
printf '%s\n' 'Package: tree' 'Version: 1' 'Architecture: all' 'Maintainer: none' \
	'Description: the files to upgrade' >t/fiotree/DEBIAN/control
dpkg-deb -Znone --build t/fiotree tree.deb >/dev/null
# Containers often turn dpkg's fsyncs off in its configuration.
install="dpkg --root=\"\$PWD\" --log=/dev/null --refuse-unsafe-io --install $PWD/tree.deb"

# The second upgrade is measured. In the first, btrfs allocates room, and the commit for that
# makes most of the fsyncs needless, or few, by chance.
upgrade() {
	mount_fresh "$fs"
	case $1 in
	ours)
		engine extract --tree_source="$source"
		engine mix --tree_mix=package
		engine mix --tree_mix=package --tree_stats=side.json
		;;
	dpkg)
		engine command --tree_command="mkdir -p var/lib/dpkg && $install && $install"
		engine command --tree_command="$install" --tree_stats=side.json
		;;
	esac >/dev/null
	for figure in writes flushes write_bytes; do
		jq ".device.$figure" side.json >>"$fs.$figure.$1"
	done
}

heading "median of $PAIRS" fiotree dpkg
for fs in ext4 xfs btrfs; do
	rounds upgrade ours dpkg
	for figure in writes flushes write_bytes; do
		compare "$fs: $figure" "$fs.$figure".{ours,dpkg}
	done
done
