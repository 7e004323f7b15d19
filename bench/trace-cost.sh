#!/bin/bash
# What tracing costs: extracts a tree under fio with tree_trace=none, writes and seeks, in rounds
# of rotating order, and prints each level's time as a ratio to that of "none" in the same round.
# A second "none" shows the noise. Needs root and a quiet machine.
#
# usage: bench/trace-cost.sh [ROUNDS [ENTRIES [MOUNT_OPTIONS...]]]
set -euo pipefail
export LC_ALL=C

if [[ $EUID != 0 ]]; then
	echo "trace-cost: needs root, to mount and to trace" >&2
	exit 2
fi
if [[ -z ${TRACE_COST_UNSHARED:-} ]]; then
	TRACE_COST_UNSHARED=1 exec unshare --mount "$0" "$@"
fi

rounds=${1:-11}
entries=${2:-5000}
modes=("${@:3}")
((${#modes[@]})) || modes=(defaults dirsync)
levels=(none none-again writes seeks)
engine=$(realpath "${BUILD:-$(dirname "$0")/../build}")/lib/libfiotree-extract.so

# The image is in memory: the faster the device, the more the tracing shows.
scratch=$(mktemp -d)
trap 'umount -l "$scratch"; rmdir "$scratch"' EXIT
mount -t tmpfs none "$scratch"
mkdir "$scratch/mnt"

# Prints the nanoseconds of work and settle, and the device's writes.
measure() {
	local mode=$1 level=${2%-again}

	rm -f "$scratch/image"
	truncate -s $((256 + entries / 20))M "$scratch/image"
	mkfs.ext4 -q -b 4096 -N $((entries * 2)) -E lazy_itable_init=0,lazy_journal_init=0 "$scratch/image"
	mount -o "loop,$mode" "$scratch/image" "$scratch/mnt"
	"${FIO:-fio}" --name=cost --ioengine="$engine" --directory="$scratch/mnt" \
		--tree_source="gen:source,entries=$entries" --tree_trace="$level" \
		--tree_stats="$scratch/side.json" --output=/dev/null
	umount "$scratch/mnt"
	jq -r --arg level "$level" '
		if $level != "none" and .requests == null then error(.requests_note)
		elif $level == "seeks" and .seeks == null then error(.seeks_note)
		else "\(.work_ns + .settle_ns) \(.device.writes)" end' "$scratch/side.json"
}

# The median, and the quartiles, of the numbers on standard input.
spread() {
	sort -g | awk -v format="$1" '{ v[NR] = $1 } END {
		q = int((NR + 3) / 4)
		printf format, (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[q], v[NR + 1 - q] }'
}

printf '%-10s %-11s %9s %8s  %s\n' mount tree_trace ms writes 'ratio (quartiles)'
for mode in "${modes[@]}"; do
	for level in "${levels[@]}"; do
		: >"$scratch/$level"
	done
	for ((round = 0; round < rounds; round++)); do
		for ((i = 0; i < ${#levels[@]}; i++)); do
			level=${levels[(round + i) % ${#levels[@]}]}
			measure "$mode" "$level" >>"$scratch/$level"
		done
	done
	for level in "${levels[@]}"; do
		printf '%-10s %-11s ' "$mode" "$level"
		awk '{ print $1 / 1e6 }' "$scratch/$level" | spread '%9.1f '
		awk '{ print $2 }' "$scratch/$level" | spread '%8d  '
		paste "$scratch/$level" "$scratch/none" | awk '{ print $1 / $3 }' |
			spread '%.3f (%.3f to %.3f)\n'
	done
done
