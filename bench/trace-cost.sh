#!/bin/bash
# What the side file and tracing cost. The image is in memory: a fast device shows the most.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

# The differences are small, so they need more rounds.
PAIRS=$((PAIRS * 3))

extract_with() {
	local options=(--tree_stats=side.json --tree_trace="${1%-again}")

	[[ $1 != bare ]] || options=()
	rm -f image
	truncate -s 1G image
	mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 image
	mount -o "loop,$mode" image t
	engine extract --tree_source=gen:source,entries="$entries" "${options[@]}" >>"$mode.$1"
	umount t
	[[ $1 != writes && $1 != seeks ]] || jq -e .requests side.json >/dev/null
}

heading "seconds, median of $PAIRS" with without
for case in defaults:10000 dirsync:2000; do
	mode=${case%:*} entries=${case#*:}
	rounds extract_with bare none none-again writes seeks
	compare "$mode: the same twice (noise)" "$mode".{none-again,none}
	compare "$mode: tree_stats" "$mode".{none,bare}
	compare "$mode: tree_trace=writes" "$mode".{writes,none}
	compare "$mode: tree_trace=seeks" "$mode".{seeks,none}
done
