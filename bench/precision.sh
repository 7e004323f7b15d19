#!/bin/bash
# One configuration against itself, 10 repeats a side: how often the report calls them different,
# and the smallest slowdown that the gate catches when one side's times are stretched.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

trials=${TRIALS:-20}
cat >same.ini <<END
[matrix]
phases = extract
repeats = 10
type = ext4
image = 512M
source = ${SOURCE:-gen:source,entries=5000}
verify = no
[side a]
[side b]
END

# Usage: stretch RESULTS PERCENT; leaves a copy in "slower" whose side b took that much longer.
stretch() {
	local id file

	rm -rf slower
	cp -r "$1" slower
	id=$(jq -r '.cells[] | select(.axes.side == "b") | .id' slower/manifest.json)
	for file in slower/samples/"$id"-*/*.stats.json; do
		awk -v factor="$2" '{
			for (i = 1; i <= 2; i++) {
				key = i == 1 ? "\"work_ns\":" : "\"settle_ns\":"
				match($0, key "[0-9]+")
				ns = substr($0, RSTART + length(key), RLENGTH - length(key))
				sub(key "[0-9]+", key sprintf("%.0f", ns * (1 + factor / 100)))
			}
			print
		}' "$file" >stretched
		mv stretched "$file"
	done
}

different=0
for ((trial = 1; trial <= trials; trial++)); do
	run_matrix same.ini
	mv results "run$trial"
	verdict=$(fiotree-report --format json "run$trial" | jq -r '.cells[1].verdict')
	[[ $verdict != better && $verdict != worse ]] || ((++different))
done
echo "called different from itself: $different of $trials"

for percent in 2 5 10 15 20 30 50; do
	caught=0
	for ((trial = 1; trial <= trials; trial++)); do
		stretch "run$trial" $percent
		status=0
		fiotree-report --fail-slower 0 slower >/dev/null 2>&1 || status=$?
		((status != 1)) || ((++caught))
	done
	echo "$percent% slower: caught in $caught of $trials"
done
