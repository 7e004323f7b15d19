#!/bin/bash
# The engines beside the real tools and the floor, on tmpfs.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

tar=$(linux_tar)
if [[ ! -s $tar.gz ]]; then
	gzip -c "$tar" >"$tar.part"
	mv "$tar.part" "$tar.gz"
	sync "$tar.gz"
fi

extract_and_delete() {
	case $1 in
	ours)
		engine extract --tree_source="$tar" >>extract.ours
		engine delete >>delete.ours
		;;
	floor)
		floor extract "$tar" t/x >>extract.floor
		floor delete t/x >>delete.floor
		;;
	tool)
		mkdir t/x
		seconds tar xpf "$tar" -C t/x >>extract.tool
		seconds rm -rf t/x >>delete.tool
		;;
	esac
}

extract_gzip() {
	mkdir t/x
	case $1 in
	ours) engine extract --tree_source="$tar.gz" --directory=t/x ;;
	tool) seconds tar xzpf "$tar.gz" -C t/x ;;
	esac >>"gzip.$1"
	rm -rf t/x
}

copy() {
	case $1 in
	ours) engine copy --tree_from=fiotree --tree_name=x ;;
	floor) floor copy t/fiotree t/x ;;
	tool) seconds cp -a t/fiotree t/x ;;
	esac >>"copy.$1"
	rm -rf t/x
}

read_all() {
	case $1 in
	ours) engine read ;;
	floor) floor read t/fiotree ;;
	tool) seconds sh -c 'tar cf - t/fiotree | cat' ;;
	esac >>"read.$1"
}

# filecreate slows down as the files grow in number, so a small count favours it.
create_empty() {
	local files=20000

	mkdir t/x
	case $1 in
	ours)
		engine spool --directory=t/x --tree_data=none --tree_files=$files \
			--tree_files_per_folder=$files >/dev/null
		jq '.jobs[0].write.iops' fio.json
		;;
	fs_mark) fs_mark -d t/x -n $files -s 0 -S 0 -L 1 -k | awk 'END { print $4 }' ;;
	filecreate)
		"$FIO" --output-format=json --output=fio.json --name=f --directory=t/x \
			--ioengine=filecreate --nrfiles=$files --filesize=4k --openfiles=1 \
			--create_on_open=1 --fallocate=none --file_service_type=sequential
		jq '.jobs[0].read.iops' fio.json
		;;
	esac >>"empty.$1"
	rm -rf t/x
}

user_share() {
	mkdir t/x
	case $1 in
	ours)
		engine extract --tree_source="$tar" --tree_data=synthetic --directory=t/x >/dev/null
		jq '.jobs[0].usr_cpu' fio.json
		;;
	tool)
		command time -f '%U %e' tar xpf "$tar" -C t/x 2>&1 | awk '{ print 100 * $1 / $2 }'
		;;
	esac >>"user.$1"
	rm -rf t/x
}

# The first use of memory is slow, above all in a virtual machine.
PAIRS=1 rounds extract_and_delete floor
rm ./*.floor

rounds extract_and_delete ours floor tool
rounds extract_gzip ours tool
engine extract --tree_source="$tar" >/dev/null
rounds copy ours floor tool
rounds read_all ours floor tool
engine delete >/dev/null
rounds create_empty ours fs_mark filecreate
rounds user_share ours tool

heading "seconds, median of $PAIRS"
compare 'extract against tar xpf' extract.ours extract.tool
compare 'extract against tar xzpf' gzip.ours gzip.tool
compare 'copy against cp -a' copy.ours copy.tool
compare 'read against tar cf - | cat' read.ours read.tool
compare 'delete against rm -rf' delete.ours delete.tool
for work in extract copy read delete; do
	compare "$work against the floor" $work.ours $work.floor
done
heading 'empty files per second'
compare 'spool against fs_mark' empty.ours empty.fs_mark
compare "spool against fio's filecreate" empty.ours empty.filecreate
heading 'user CPU, % of the time'
awk '{ print 100 * $2 / $1 }' extract.floor >user.floor
compare 'synthetic extract against tar xpf' user.ours user.tool
compare 'synthetic extract against the floor' user.ours user.floor
