#!/bin/bash
# The engines beside the real tools, on tmpfs.
# shellcheck source=bench/trees.sh
source "$(dirname "$0")/trees.sh"

if [[ ! -s $tar.gz ]]; then
	gzip -c "$tar" >"$tar.part"
	mv "$tar.part" "$tar.gz"
	sync "$tar.gz"
fi

# Both archives decode to the same.
decode "$tar.gz"

# filecreate slows down as the files grow in number, so a small count favours it.
create_empty() {
	local files=20000

	mkdir t/x
	stage warm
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

rounds extract_and_delete ours tool synthetic gzip
engine extract --tree_source="$decoded" >/dev/null
rounds copy ours tool
rounds read_all ours tool
engine delete >/dev/null
rounds create_empty ours fs_mark filecreate

heading "seconds, median of $PAIRS"
compare 'extract against tar xpf' extract.ours extract.tool
compare 'extract against tar xzpf' extract.ours extract.gzip
compare 'copy against cp -a' copy.ours copy.tool
compare 'read against tar cf - | cat' read.ours read.tool
compare 'delete against rm -rf' delete.ours delete.tool
heading 'empty files per second'
compare 'spool against fs_mark' empty.ours empty.fs_mark
compare "spool against fio's filecreate" empty.ours empty.filecreate
heading 'user CPU, % of the time'
awk '{ print 100 * $2 / $1 }' extract.tool >user.tool
compare 'synthetic extract against tar xpf' user.ours user.tool
