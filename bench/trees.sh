# shellcheck shell=bash
# One turn of each side at the kernel's source tree, for speed.sh and floor.sh.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

tar=$(linux_tar)

# Usage: decode ARCHIVE; decodes it once, as fiotree-run does, and sets $decoded to a source.
decode() {
	coproc stage hold "$1"
	read -r decoded <&"${COPROC[0]}"
}

extract_and_delete() {
	case $1 in
	ours)
		engine extract "$WARM" --tree_source="$decoded" >>extract.ours
		engine delete >>delete.ours
		;;
	synthetic)
		engine extract "$WARM" --tree_source="$decoded" --tree_data=synthetic >/dev/null
		jq '.jobs[0].usr_cpu' fio.json >>user.ours
		rm -rf t/fiotree
		;;
	floor)
		floor extract "$decoded" t/x >>extract.floor
		floor delete t/x >>delete.floor
		;;
	tool)
		mkdir t/x
		stage warm
		command time -f '%e %U' -a -o extract.tool tar xpf "$tar" -C t/x
		seconds rm -rf t/x >>delete.tool
		;;
	gzip)
		mkdir t/x
		stage warm
		seconds tar xzpf "$tar.gz" -C t/x >>extract.gzip
		rm -rf t/x
		;;
	esac
}

copy() {
	case $1 in
	ours) engine copy "$WARM" --tree_from=fiotree --tree_name=x ;;
	floor) floor copy t/fiotree t/x ;;
	tool)
		stage warm
		seconds cp -a t/fiotree t/x
		;;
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
