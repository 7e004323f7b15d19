#!/bin/bash
# The tree engines beside bare loops of their system calls, on tmpfs.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

PAIRS=$CLOSE_PAIRS
decode "$(linux_tar)"

extract_and_delete() {
	case $1 in
	ours)
		engine extract "$WARM" --tree_source="$decoded" >>extract.ours
		engine delete >>delete.ours
		;;
	floor)
		floor extract "$decoded" t/x >>extract.floor
		floor delete t/x >>delete.floor
		;;
	esac
}

copy() {
	case $1 in
	ours) engine copy "$WARM" --tree_from=fiotree --tree_name=x ;;
	floor) floor copy t/fiotree t/x ;;
	esac >>"copy.$1"
	rm -rf t/x
}

read_all() {
	case $1 in
	ours) engine read ;;
	floor) floor read t/fiotree ;;
	esac >>"read.$1"
}

rounds extract_and_delete ours floor
engine extract --tree_source="$decoded" >/dev/null
rounds copy ours floor
rounds read_all ours floor

heading "seconds, median of $PAIRS" fiotree floor
for work in extract copy read delete; do
	compare $work $work.ours $work.floor
done
