#!/bin/bash
# Whether the engines ask of a device what the real tools ask, in each mount mode.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

cat >fidelity.ini <<END
[matrix]
repeats = 1
source = ${SOURCE:-gen:source,entries=2000}
image = 1G
fio = bs=10k
[fs ext4]
type = ext4
[fs xfs]
type = xfs
[mode defaults]
[mode dirsync]
mount = dirsync
[mode sync]
mount = sync
END

# Each side gets filesystems of its own: on a sparse image, whoever writes first pays more.
one_round() {
	local sample cell phase side

	run_matrix fidelity.ini --set phases="$1"
	for sample in results/samples/*/; do
		cell=$(jq -r --slurpfile sample "$sample/sample.json" \
			'.cells[] | select(.id == $sample[0].cell).axes | "\(.fs)-\(.mode)"' \
			results/manifest.json)
		for phase in $1; do
			side=("$sample"/*-"$phase".stats.json)
			jq .device.writes "${side[0]}" >>"$cell.$phase.writes"
			jq .device.flushes "${side[0]}" >>"$cell.$phase.flushes"
			jq '(.work_ns + .settle_ns) / 1e9' "${side[0]}" >>"$cell.$phase.seconds"
		done
	done
}

rounds one_round 'extract delete' 'tool-tar tool-rm'
for figure in writes flushes seconds; do
	heading "$figure, median of $PAIRS" fiotree tool
	for cell in {ext4,xfs}-{defaults,dirsync,sync}; do
		compare "$cell: extract, tar" "$cell".{extract,tool-tar}."$figure"
		compare "$cell: delete, rm" "$cell".{delete,tool-rm}."$figure"
	done
done
