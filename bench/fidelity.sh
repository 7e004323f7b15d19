#!/bin/bash
# Whether the engines ask of a device what the real tools ask, in each mount mode.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

cat >fidelity.ini <<END
[matrix]
phases = extract delete tar rm
repeats = $PAIRS
source = ${SOURCE:-gen:source,entries=2000}
image = 1G
fio = bs=10k
[phase tar]
job = tool-tar
[phase rm]
job = tool-rm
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
fiotree-run fidelity.ini --output results >table 2>log || {
	cat log >&2
	exit 1
}

for sample in results/samples/*/; do
	id=$(jq -r .cell "$sample/sample.json")
	cell=$(jq -r --arg id "$id" '.cells[] | select(.id == $id) | .axes | "\(.fs)-\(.mode)"' \
		results/manifest.json)
	for phase in extract delete tar rm; do
		side=("$sample"/*-"$phase".stats.json)
		jq .device.writes "${side[0]}" >>"$cell.$phase.writes"
		jq .device.flushes "${side[0]}" >>"$cell.$phase.flushes"
		jq '(.work_ns + .settle_ns) / 1e9' "${side[0]}" >>"$cell.$phase.seconds"
	done
done

for figure in writes flushes seconds; do
	heading "$figure, median of $PAIRS" fiotree tool
	for cell in {ext4,xfs}-{defaults,dirsync,sync}; do
		compare "$cell: extract, tar" "$cell".{extract,tar}."$figure"
		compare "$cell: delete, rm" "$cell".{delete,rm}."$figure"
	done
done
