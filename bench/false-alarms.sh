#!/bin/bash
# Settings that keep their promises must get no alarm from the power cuts. This times nothing.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

CUTS=${CUTS:-1000}
RECORDINGS=${RECORDINGS:-4}
KEPT=${KEPT:-$BUILD/bench/alarms}
status=0

# Usage: try MATRIX CELL FILESYSTEM; keeps the result folder of a cell that raised an alarm.
try() {
	run_matrix "$1" --set "only=$2 fs=$3" --set "image_dir=$PWD" --set seed=1 --budget 24h \
		--repeats "$RECORDINGS" --set "cuts=$((CUTS / RECORDINGS))" || status=1
	jq -rs --arg cell "$1 $2 fs=$3" '[$cell] + (map(.crash) | [map(.checked_cuts), map(.promises),
		map(.gaps_cut), map(.flush_gaps), map(.unsafe_cuts) | add]) | @tsv' \
		results/samples/*/sample.json |
		awk -F '\t' '{ printf "%-50s%8d%10d%6d of %-6d%6d\n", $1, $2, $3, $4, $5, $6 }'
	jq -se 'all(.safety == "safe")' results/samples/*/sample.json >/dev/null && return
	# git really loses objects on btrfs beside a neighbour: see docs/accuracy.md.
	[[ "$1 $3" == 'git btrfs' ]] && jq -se 'all(.safety == "safe" or
		(.crash | .neighbour and (.first_failure.output // "" | test("missing |invalid sha1 pointer"))))' \
		results/samples/*/sample.json >/dev/null || status=1
	mkdir -p "$KEPT"
	cp -r results "$(mktemp -d "$KEPT/$1-$3-XXXX")"
	echo "kept in $KEPT: $(jq -r '.crash.first_failure.text // .reason // empty' \
		results/samples/*/sample.json | head -n 1)"
}

printf '%-50s%8s%10s%16s%6s\n' cell cuts promises 'gaps cut' alarms
for filesystem in ${FILESYSTEMS:-ext4 xfs btrfs}; do
	try sqlite 'journal=wal synchronous=full' "$filesystem"
	try git 'fsync=all method=fsync' "$filesystem"
done
exit $status
