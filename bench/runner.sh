#!/bin/bash
# The runner's own time: what one more tiny phase costs, and how much of a run is on the clock.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

# The difference of two runs leaves out mkfs and the start. The mount, job and unmount stay in.
more=10
for count in 1 $((1 + more)); do
	{
		printf '[matrix]\ntype = ext4\nimage = 64M\nrepeats = 1\nsource = gen:flat,entries=1\n'
		echo "phases = extract $(seq -s ' ' -f 'read%g' "$count")"
		seq -f $'[phase read%g]\njob = read' "$count"
	} >"$count.ini"
done

one_phase() {
	case $1 in
	ours)
		echo "$(seconds run_matrix $((1 + more)).ini) $(seconds run_matrix 1.ini)" |
			awk -v more=$more '{ print ($1 - $2) / more }'
		;;
	fio) seconds "$FIO" --name=idle --ioengine=null --size=4k ;;
	esac >>"$1"
}

rounds one_phase ours fio
heading "seconds, median of $PAIRS" 'a phase' 'bare fio'
compare 'mount, fio, unmount and book-keeping' ours fio

# Usage: on_the_clock; prints the seconds of work and settle in the last run's timed phases.
on_the_clock() {
	local sample

	for sample in results/samples/*/; do
		jq -r '.phases[].side_files[0]' "$sample/sample.json" | sed "s|^|$sample|"
	done | xargs jq -s 'map(.total_ns) | add / 1e9'
}

# Usage: stages ARGUMENT...; prints where a run's time goes. It tells the stages apart by the
# programs and mounts that perf sees, so BUILD may name any release.
stages() {
	rm -rf results
	perf record --quiet --no-buildid --output=trace --event=sched:sched_process_exec \
		--event=sched:sched_process_exit --event=syscalls:sys_enter_mount -- \
		fiotree-run "$@" --output results >/dev/null 2>log
	perf script --input=trace --fields=trace:tid,time,event,trace | awk -v clock="$(on_the_clock)" '
		function enter(next_stage) {
			spent[stage] += $2 - since
			since = $2 + 0
			stage = next_stage
		}
		NR == 1 { enter("start and checks") }
		/filename=.*\/mkfs\./ && stage != "mount and memory" {
			enter("mkfs")
			awaited = $1
			formats++
		}
		# The lowest flag is MS_RDONLY.
		/sys_enter_mount/ && formats {
			enter(/flags: 0x[0-9a-f]*[13579bdf],/ ? "cold verification" : "mount and memory")
		}
		/filename=(.*\/)?fio / && formats { enter("fio"); awaited = $1 }
		/sched_process_exit/ && $1 == awaited {
			enter(stage == "fio" ? "between jobs" : formats == 1 ? "first image" : "later images")
		}
		END {
			enter("end")
			spent["fio"] -= clock
			printf "    %-20s%6.2f s\n", "on the clock", clock
			for (stage in spent)
				if (stage != "")
					printf "    %-20s%6.2f s\n", stage, spent[stage] | "sort"
		}'
}

# Usage: share TARGET_PERCENT ARGUMENT...
share() {
	local round wall

	for ((round = 0; round < ${RUNS:-3}; round++)); do
		wall=$(seconds run_matrix "${@:2}")
		awk -v clock="$(on_the_clock)" -v wall="$wall" 'BEGIN { print 100 * clock / wall, wall }'
	done >shares
	printf '%s\n' "${*:2}"
	cut -d' ' -f1 shares | spread '    %.0f%% (%.0f%% to %.0f%%)'
	cut -d' ' -f2 shares | spread " of %.1f s (%.1f to %.1f); the target is $1%%\n"
	stages "${@:2}"
}

# The images lie where a user's would: in $TMPDIR or /var/tmp.
printf '\nshare of the wall time that is on the clock, median of %s; stages of one more run\n' "${RUNS:-3}"
share 70 --fs ext4,xfs --repeats 3 --scale "${SCALE:-1}"
share 50 --fs ext4,xfs --repeats 6 --source gen:source,entries=3000 --scale "${SCALE:-1}"
share 65 operations --repeats 1 --scale "${SCALE:-1}"
