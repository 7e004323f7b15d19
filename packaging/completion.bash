# shellcheck shell=bash
# Completion for fiotree-run and fiotree-report. Options, formats and metrics come from --help.

_fiotree_offer() {
	mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${2-}" -W "$1" -- "${cur#"${2-}"}")
}

_fiotree_matrices() {
	local prefix file

	prefix=$(realpath "$(type -P "$1")") && prefix=${prefix%/bin/*} || return
	for file in "$prefix"/{share/fiotree,..}/jobs/matrices/*.ini; do
		[[ ! -f $file ]] || basename "$file" .ini
	done
}

# What --help calls the option's argument, such as DIR; nothing for a plain flag.
_fiotree_argument() {
	awk -v option="$1" '/^ +-/ {
		sub(/,/, "", $1)
		at = $2 ~ /^--/ ? 3 : 2
		if (($1 == option || $(at - 1) == option) && $at ~ /^[A-Z][A-Z=]*$/)
			print $at
	}'
}

_fiotree() {
	# shellcheck disable=SC2034 # _init_completion fills these in
	local cur prev words cword split help program=${1/#\~\//$HOME/}

	_init_completion -s -n : || return
	help=$("$program" --help 2>/dev/null)
	case $prev in
	--format) _fiotree_offer "$(sed -n 's/^Formats://p' <<<"$help" | tr -d ,.)" ;;
	--metric) _fiotree_offer "$(sed -n '/^Metrics/,/^$/s/^ //p' <<<"$help")" ;;
	--fs) _fiotree_offer 'ext2 ext4 xfs btrfs' "${cur%"${cur##*,}"}" ;;
	--mode) _fiotree_offer 'defaults sync dirsync noatime lazytime' "${cur%"${cur##*,}"}" ;;
	*)
		case $(_fiotree_argument "$prev" <<<"$help") in
		DIR) _filedir -d ;;
		SOURCE | DEVICE) _filedir ;;
		?*) ;;
		*)
			if [[ $cur == -* ]]; then
				_fiotree_offer "$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")"
			elif [[ $program == *fiotree-run ]]; then
				_filedir ini
				_fiotree_offer "$(_fiotree_matrices "$program")"
			else
				_filedir
			fi
			;;
		esac
		;;
	esac
}

complete -F _fiotree fiotree-run fiotree-report
