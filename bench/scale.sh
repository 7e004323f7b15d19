#!/bin/bash
# User CPU and memory as trees grow, and speed as jobs are added.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

real_fio=$FIO
# In a thread, or the larger peak of fio's first process would hide the job's.
with_peak_memory() {
	command time -f %M -o memory "$real_fio" "$@" --thread
}

# Usage: cost NAME ENTRIES ENGINE [OPTION]...
cost() {
	FIO=with_peak_memory engine "${@:3}" >/dev/null
	jq --argjson entries "$2" '.jobs[0] | .usr_cpu * .job_runtime * 1e4 / $entries' fio.json \
		>>"$1.$2.ns"
	jq --argjson entries "$2" '.jobs[0].job_runtime * 1e6 / $entries' fio.json >>"$1.$2.all"
	echo $(($(<memory) - idle_kib)) >>"$1.$2.kib"
}

cycle() {
	cost extract "$1" extract --tree_source="gen:source,entries=$1" --tree_data=none
	cost read "$1" read
	cost meta "$1" meta --tree_op=stat --tree_order=random
	cost delete "$1" delete
}

with_peak_memory --name=idle --ioengine=null --size=4k --output=/dev/null
idle_kib=$(<memory)

rounds cycle 100000 1000000
cycle 5000000
printf '%-10s %10s %16s %16s %22s\n' engine entries 'user ns/entry' 'all ns/entry' \
	'MB above an idle fio'
for work in extract read meta delete; do
	for entries in 100000 1000000 5000000; do
		printf '%-10s %10d' $work $entries
		spread ' %16.0f' <$work.$entries.ns
		spread ' %16.0f' <$work.$entries.all
		awk '{ print $1 * 1024 / 1e6 }' $work.$entries.kib | spread ' %22.1f\n'
	done
done

engine extract --tree_source=gen:source,entries=1000000 --tree_data=none >/dev/null
tar cf million.tar -C t/fiotree .
engine delete >/dev/null
cost archive 1000000 extract --tree_source=million.tar
engine delete >/dev/null
rm million.tar
echo "archive of 1,000,000 entries: $(($(<archive.1000000.kib) * 1024 / 1000000)) B per entry"

# The floors load their trees first, and take equally long over that.
jobs_at_once() {
	local source=gen:source,entries=50000 count=${1#*.} i

	mkdir t/x
	case $1 in
	ours.*) engine extract "$WARM" --directory=t/x --tree_source=$source --numjobs="$count" ;;
	floor.*)
		for ((i = 0; i < count; i++)); do
			floor extract $source t/x/$i &
		done | sort -g | tail -n 1
		;;
	esac | awk -v count="$count" '{ print count * 50000 / $1 }' >>"$1"
	rm -rf t/x
}

rounds jobs_at_once ours.1 ours.2 floor.1 floor.2
heading 'entries per second' 'two jobs' 'one job'
compare extract ours.2 ours.1
compare 'the floor' floor.2 floor.1
