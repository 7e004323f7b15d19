#!/bin/bash
# The runner's own time for each phase: what one more tiny phase costs, beside a bare fio.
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
