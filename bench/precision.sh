#!/bin/bash
# How often the report's verdicts are right. docs/accuracy.md has the method and figures.
# PARTS chooses among the steps below. RECORDING=FOLDER keeps the recorded series, and reuses them.
recording=${RECORDING:+$(realpath -m "$RECORDING")}
matrices=$(realpath "$(dirname "$0")/../jobs/matrices")
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

recording=${recording:-$PWD}
entries=5000
mkdir -p "$recording"
cat >one.ini <<END
[matrix]
phases = extract
type = ext4
image = 512M
source = gen:source,entries=$entries
verify = no
END
printf '[side a]\n[side b]\n' | cat one.ini - >two.ini

# Usage: record NAME ARGUMENT...
record() {
	local start=$SECONDS

	[[ ! -d $recording/$1 ]] || return 0
	run_matrix two.ini "${@:2}"
	echo $((SECONDS - start)) >"$recording/$1.seconds"
	mv results "$recording/$1"
}

# Usage: record_beside NAME COMMAND...; the command is repeated until the series is recorded.
record_beside() {
	local status=0

	[[ ! -d $recording/$1 ]] || return 0
	touch loading
	while [[ -e loading && -d /proc/$$ ]]; do
		"${@:2}"
	done &
	record "$1" --repeats 40 || status=$?
	rm loading
	wait
	return $status
}

use_every_cpu() {
	seq "$(nproc)" | xargs -P 0 -I . sh -c 'timeout 1 yes >/dev/null || true'
}

write_to_disk() {
	local file

	file=$(mktemp -p "${TMPDIR:-/var/tmp}")
	dd if=/dev/zero of="$file" bs=1M count=256 oflag=direct conv=fsync status=none
	rm "$file"
}

part_quiet() {
	record quiet --repeats 1000 --budget "${QUIET_SECONDS:-730}"
}

part_loaded() {
	record_beside cpu-load use_every_cpu
	record_beside disk-load write_to_disk
}

part_replay() {
	local pace

	pace=$(fiotree-report --format json "$recording/quiet" |
		jq "$(<"$recording/quiet.seconds") / ([.cells[].n] | min)")
	printf 'A round takes %.2f s.\n' "$pace"
	replay "$pace" "$recording"/{quiet,cpu-load,disk-load}
}

# Usage: slowed PERCENT; a key that makes fio pause ten times, in all for that share of "results".
# Not thinktime_spin: fio 3.33 sleeps for ever when a spin takes longer than thinktime.
slowed() {
	fiotree-report --format json results | jq -r ".cells[0].median * $1 / 100 / 10 / 1000 |
		round | \"fio = thinktime=\(.)us thinktime_blocks=$((entries / 10 - 1))\""
}

# Usage: judge TITLE ARGUMENT...
judge() {
	local status=0

	fiotree-report --format json "${@:2}" >report.json 2>/dev/null || status=$?
	jq -r --arg title "$1" --arg status $status '.cells[1] | "\($title): exit \($status), \(.verdict), " +
		"\([.ratio, .ratio_low, .ratio_high] | map(. * 100 | round / 100) |
		"\(.[0])x (\(.[1])x to \(.[2])x)"), \(.n) rounds"' report.json
}

part_live() {
	local trial

	for ((trial = 0; trial < ${TRIALS:-3}; trial++)); do
		run_matrix one.ini
		cp -r results "before$trial"
		slowed 30 | cat one.ini - >slow-one.ini
		slowed 10 | cat two.ini - >slow-two.ini
		run_matrix one.ini
		judge "live, the same run again" --fail-slower 10 "before$trial" results
		run_matrix slow-one.ini
		judge "live, a run 30% slower" --fail-slower 10 "before$trial" results
		run_matrix slow-two.ini --until 2% --budget 1m
		judge "live, a cell 10% slower" --fail-slower 0 results
	done
}

part_demo() {
	local start=$SECONDS

	run_matrix "$matrices/demo.ini"
	fiotree-report --format json results | jq -r --arg seconds $((SECONDS - start)) '
		(.cells | map(select(.too_short)) | length) as $short |
		.cells | map(select(.ratio > 2 or .ratio < 0.5)) |
		"demo: \($seconds) s; \(length) differences over 2x, " +
		"\(map(select(.verdict == "better" or .verdict == "worse")) | length) decided, " +
		"\(map(select(.cause)) | length) with a cause; \($short) cells too short"'
}

for part in ${PARTS:-quiet loaded replay live demo}; do
	case $part in
	quiet) part_quiet ;;
	loaded) part_loaded ;;
	replay) part_replay ;;
	live) part_live ;;
	demo) part_demo ;;
	*) echo "$0: no part is called '$part'" >&2 && exit 2 ;;
	esac
done
