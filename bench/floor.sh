#!/bin/bash
# The tree engines beside bare loops of their system calls, on tmpfs.
# shellcheck source=bench/trees.sh
source "$(dirname "$0")/trees.sh"

PAIRS=$CLOSE_PAIRS
decode "$tar"

rounds extract_and_delete ours floor
engine extract --tree_source="$decoded" >/dev/null
rounds copy ours floor
rounds read_all ours floor

heading "seconds, median of $PAIRS" fiotree floor
for work in extract copy read delete; do
	compare $work $work.ours $work.floor
done
