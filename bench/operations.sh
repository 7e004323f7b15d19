#!/bin/bash
# Each operation of the meta engine beside its floor, on tmpfs; and beside mdtest, if MDTEST names one.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

PAIRS=$CLOSE_PAIRS
operations=${OPERATIONS:-stat lookup open chmod utime setxattr getxattr rename move link}
files=100000

operate() {
	case $1 in
	ours) engine meta --tree_op="$op" ;;
	floor) floor-meta "$op" t/fiotree ;;
	esac >>"$op.$1"
	[[ $op != link ]] || find t/fiotree -name '*.fiotree-link' -delete
}

# Empty files in one folder, as mdtest makes them.
beside_mdtest() {
	case $1 in
	ours)
		engine spool --tree_data=none --tree_files=$files --tree_files_per_folder=$files \
			>>creation.seconds
		engine meta --tree_op=stat >>stat.seconds
		engine delete >>removal.seconds
		;;
	mdtest) "$MDTEST" -F -C -T -r -n $files -d t/mdtest >>mdtest.log ;;
	esac
}

heading "seconds for $files entries, median of $PAIRS" fiotree floor
for op in $operations; do
	# The first run makes what later ones find: the attributes, or the folders to move into.
	engine meta --tree_op="$op" --tree_prepare=gen:source,entries=$files,size=0 >/dev/null
	[[ $op != link ]] || find t/fiotree -name '*.fiotree-link' -delete
	rounds operate ours floor
	compare "$op" "$op.ours" "$op.floor"
	rm -rf t/fiotree
done

if [[ -z ${MDTEST:-} ]]; then
	echo 'To compare with mdtest too, set MDTEST to the program.'
	exit
fi
rounds beside_mdtest ours mdtest
heading 'files per second' fiotree mdtest
for op in creation stat removal; do
	awk -v files=$files '{ print files / $1 }' $op.seconds >$op.rate
	sed -n "s/^ *File ${op}[ :]*\([0-9.]*\) .*/\1/p" mdtest.log >$op.mdtest
	compare "file $op" $op.rate $op.mdtest
done
