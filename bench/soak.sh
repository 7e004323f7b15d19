#!/bin/bash
# Memory and disk while meta and mix jobs run for SOAK_SECONDS, at a low rate, on ext4.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

length=${SOAK_SECONDS:-600}
looks=10

# Usage: job NAME ENGINE OPTION...
job() {
	printf '%s\n' "[$1]" "ioengine=libfiotree-$2.so" "tree_name=$1" "tree_stats=$1.json" \
		tree_prepare=gen:source,entries=500 "${@:3}"
}

{
	printf '%s\n' '[global]' directory=t thread time_based "runtime=$length" rate_iops=100 \
		exitall_on_error
	for op in setxattr rename move link; do
		job $op meta tree_op=$op tree_order=random
	done
	job maildir mix tree_mix=maildir
	job package mix tree_mix=package tree_files=20
	job weights mix tree_mix=create:3,stat:10,rename:1,unlink:3
} >soak.fio

mount_fresh ext4
"$FIO" --output=fio.txt soak.fio &
fio=$!
printf '%8s %12s %12s %8s\n' seconds 'memory, KiB' 'disk, KiB' inodes
for ((look = 1; look < looks * 2; look += 2)); do
	sleep $((length / looks / (look == 1 ? 2 : 1)))
	read -r disk inodes < <(df -k --output=used,iused t | tail -n 1)
	printf '%8d %12d %12d %8d\n' $((length * look / looks / 2)) \
		"$(awk '$1 == "RssAnon:" { print $2 }' /proc/$fio/status)" "$disk" "$inodes"
done
wait $fio
jq -r '"\(.job): \(.entries.total) operations in \(.passes) passes"' ./*.json
