#!/bin/sh
# fiotree-report on many result files, beside jq pulling one field from the same files.
# Usage: bench/report.sh [FILES [PAIRS]]. Needs jq and GNU time.
set -eu

top=$(cd "$(dirname "$0")/.." && pwd)
report=$(realpath "${BUILD:-$top/build}")/bin/fiotree-report
files=${1:-5000}
pairs=${2:-${PAIRS:-5}}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
cd "$scratch"

# make_files FOLDER COUNT: one real result, with other rates and another time in each copy.
make_files() {
	mkdir "$1"
	awk -v folder="$1" -v count="$2" '
		{ line[NR] = $0 }
		END {
			srand(1)
			for (n = 1; n <= count; n++) {
				file = folder "/" n ".json"
				for (i = 1; i <= NR; i++) {
					text = line[i]
					if (index(text, "\"iops\" : 2000"))
						text = sprintf("        \"iops\" : %f,", 1900 + 200 * rand())
					print text >file
				}
				close(file)
			}
		}' "$top/tests/results/fixtures/fio/plain.json"
}

# measure NAME COMMAND...: adds a line of wall seconds, CPU seconds and peak KiB to the file NAME.
measure() {
	name=$1
	shift
	/usr/bin/time -f '%e %U %S %M' -o last "$@" >/dev/null
	awk '{ print $1, $2 + $3, $4 }' last >>"$name.times"
}

median() {
	cut -d ' ' -f "$2" "$1.times" | sort -n | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# row TITLE NAME PEER
row() {
	awk -v title="$1" -v peer="$3" -v wall="$(median "$2" 1)" -v cpu="$(median "$2" 2)" \
		-v kib="$(median "$2" 3)" -v peer_wall="$(median "$3" 1)" -v peer_cpu="$(median "$3" 2)" '
		function ratio(a, b) { return b > 0 ? sprintf("%.2f", a / b) : "-" }
		BEGIN {
			printf "%-34s %7.2f %7.2f %7.1f %10s %9s  %s\n", title, wall, cpu, kib * 1024 / 1e6,
				ratio(wall, peer_wall), ratio(cpu, peer_cpu), peer
		}'
}

make_files some "$files"
make_files many $((files * 10))
for _ in $(seq "$pairs"); do
	measure jq jq '.jobs[0].read.iops' some/*.json
	measure table "$report" some
	measure labels "$report" some/*.json
	measure samples "$report" --samples --format csv some
	measure tenfold "$report" many
done

echo "$files files, $(($(cat some/*.json | wc -c) / 1000000)) MB; $(jq --version); medians of $pairs runs"
printf '%-34s %7s %7s %7s %10s %9s  %s\n' '' 'wall s' 'CPU s' MB 'wall ratio' 'CPU ratio' to
row 'jq, one field' jq jq
row 'table, the files as repeats' table jq
row 'table, each file its own label' labels jq
row '--samples --format csv' samples jq
row 'table, ten times the files' tenfold table
