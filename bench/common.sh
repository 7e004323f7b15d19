# shellcheck shell=bash
# What the benchmarks share. Each runs in a private mount namespace, in a tmpfs of its own.
set -euo pipefail
export LC_ALL=C

if [[ $EUID != 0 ]]; then
	echo "$0: needs root, to mount" >&2
	exit 2
fi
if [[ -z ${BENCH_UNSHARED:-} ]]; then
	BENCH_UNSHARED=1 exec unshare --mount "$0" "$@"
fi

BUILD=$(realpath "${BUILD:-$(dirname "$0")/../build}")
PATH=$BUILD/bin:$BUILD/bench:$PATH:/usr/sbin:/sbin
export LD_LIBRARY_PATH=$BUILD/lib FIO=${FIO:-fio}
# A difference of 5% takes more rounds to tell.
export CLOSE_PAIRS=${PAIRS:-101}
PAIRS=${PAIRS:-7}
# Warm memory cools within seconds, so fio warms it after its own start-up. See warm.h.
export WARM='--exec_prerun=stage warm'

scratch=$(mktemp -d)
trap 'cd /; umount -l "$scratch"; rmdir "$scratch"' EXIT
mount -t tmpfs -o size=80%,nr_inodes=0 none "$scratch"
cd "$scratch"
mkdir t

# Prints the path of the kernel's source as a plain tar, made on first use.
linux_tar() {
	local tar=$BUILD/bench/linux.tar

	if [[ ! -s $tar ]]; then
		xz -dc "${LINUX_SOURCE:-/usr/src/linux-source-6.1.tar.xz}" >"$tar.part"
		mv "$tar.part" "$tar"
		sync "$tar"
	fi
	echo "$tar"
}

# Usage: mount_fresh TYPE [SIZE]; puts a new filesystem, on an image in memory, on t.
mount_fresh() {
	local eager=()

	[[ $1 != ext4 ]] || eager=(-E 'lazy_itable_init=0,lazy_journal_init=0')
	! mountpoint -q t || umount t
	rm -f image
	truncate -s "${2:-1G}" image
	"mkfs.$1" -q "${eager[@]}" image >/dev/null
	mount -o loop image t
}

# Usage: engine NAME [OPTION]...; works in t, leaves fio.json, prints fio's runtime in seconds.
engine() {
	"$FIO" --output-format=json --output=fio.json --name=bench --directory=t \
		--ioengine="libfiotree-$1.so" --group_reporting "${@:2}"
	jq '.jobs[0] | [.read, .write, .trim | .runtime] | max / 1000' fio.json
}

# Usage: run_matrix ARGUMENT...; replaces the folder "results", and prints only on failure.
run_matrix() {
	rm -rf results
	fiotree-run "$@" --output results >/dev/null 2>log || {
		cat log >&2
		return 1
	}
}

seconds() {
	local start=$EPOCHREALTIME

	"$@" >/dev/null
	awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

# Usage: rounds FUNCTION WHO...; calls FUNCTION WHO for each, in an order that rotates.
rounds() {
	local round i sides=("${@:2}")

	for ((round = 0; round < PAIRS; round++)); do
		for ((i = 0; i < ${#sides[@]}; i++)); do
			"$1" "${sides[(round + i) % ${#sides[@]}]}"
		done
	done
}

# The median, lowest and highest of the numbers on standard input, in a printf format.
spread() {
	sort -g | awk -v format="$1" '{ v[NR] = $1 }
		END { printf format, (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[1], v[NR] }'
}

# The median of the numbers on standard input, and its 95% interval by the sign test. Fewer than six
# numbers have no such interval.
median_and_interval() {
	sort -g | awk '{ v[NR] = $1 }
		END {
			for (chance = tail = 0.5 ^ NR; tail <= 0.025; tail += chance) {
				k++
				chance *= (NR + 1 - k) / k
			}
			printf "%8.3f", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2
			printf k ? "  (%.3f to %.3f)\n" : "\n", v[k], v[NR + 1 - k]
		}'
}

# Usage: compare TITLE OURS THEIRS; the files hold one figure for each round.
compare() {
	printf '%-44s' "$1"
	spread '%10.6g' <"$2"
	spread '%10.6g' <"$3"
	paste "$2" "$3" | awk -F '\t' '{ print $2 + 0 ? $1 / $2 : "nan" }' | median_and_interval
}

heading() {
	printf '\n%-44s%10s%10s%8s  %s\n' "$1" "${2:-fiotree}" "${3:-peer}" ratio '(95% interval)'
}
