#!/bin/bash
# What the command engine costs a program: a line in $FIOTREE_DONE, and tracing its fsync calls.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

lines=${LINES_EACH:-10000}
mount -t tmpfs none t

append_lines() {
	local command="$pin append $lines $pause $style >>'$PWD/$name.$1'"

	if [[ $1 == ours ]]; then
		$pin "$FIO" --output=/dev/null --name=bench --directory=t \
			--ioengine=libfiotree-command.so --tree_command="$command" 2>log || ! cat log >&2
	else
		FIOTREE_DONE=plain sh -c "$command"
	fi
}

heading "microseconds for a line, median of $PAIRS" fiotree 'a file'
for cpus in all one; do
	pin=''
	[[ $cpus == all ]] || pin='taskset -c 0'
	for style in kept reopened; do
		for pause in 0 200; do
			name=$cpus-$style-$pause
			rounds append_lines ours plain
			compare "$style, $pause us apart, CPUs: $cpus" "$name".{ours,plain}
		done
	done
done

# Hardly any program makes more system calls in a second than tar does on tmpfs.
untar() {
	rm -rf t/fiotree t/.fiotree.fiotree
	# shellcheck disable=SC2016
	engine command --tree_source=gen:source,entries="$lines" --tree_time_syncs="$1" \
		--tree_command='tar xf $FIOTREE_TAR' >>"traced.$1"
}

PAIRS=$((PAIRS * 3))
heading "seconds, median of $PAIRS" with without
rounds untar 1 0
compare 'tar, with tree_time_syncs' traced.{1,0}
