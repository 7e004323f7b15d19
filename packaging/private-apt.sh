# shellcheck shell=bash
# Asks the archives that the machine already uses, through lists of its own. That needs no root,
# and leaves apt's set-up alone. Set `work` to a scratch folder first.
# shellcheck disable=SC2154

private() {
	"$1" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/parts" \
		-o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" \
		-c "$work/apt.conf" "${@:2}"
}

# Usage: each_source_list COMMAND
each_source_list() {
	local main='' parts='' file

	eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
	for file in "$main" "$parts"/*.list "$parts"/*.sources; do
		[[ ! -r $file ]] || "$@" "$file" >>"$work/parts/${file##*/}"
	done
}

start_private_apt() {
	mkdir -p "$work"/{parts,lists/partial,cache}
	# The machine's hooks would act on its own lists.
	printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$work/apt.conf"
}

# Usage: add_source_archives URIS SUITE
# Either may be empty, for all archives and for their own suites.
add_source_archives() {
	each_source_list awk -v uris="$1" -v suite="$2" -f "${BASH_SOURCE[0]%/*}/deb-src.awk"
}

# Usage: unpack_source PACKAGE[=VERSION] FOLDER
unpack_source() (
	cd "$(mktemp -d -p "$work")" &&
		private apt-get -q source --download-only --only-source "$1" &&
		dpkg-source --no-copy -x ./*.dsc tree && mv tree "$2"
)
