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
one_package=(--tree_mix=package --tree_files=1000000)
# Containers often turn dpkg's fsyncs off in its configuration.
install="dpkg --root=\"\$PWD\" --log=/dev/null --refuse-unsafe-io --install $PWD/tree.deb"

# A btrfs commit makes the fsyncs after it needless. One comes when it allocates room, and sooner on a
# small filesystem; so the second upgrade is measured, on a large one.
upgrade() {
	mount_fresh "$fs" 16G
	case $1 in
	ours)
		engine extract --tree_source="$source"
		engine mix "${one_package[@]}"
		engine mix "${one_package[@]}" --tree_stats=side.json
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
