#!/bin/bash
# Races 60 configurations that clone a git repository, and replays the race on that run's noise.
# REPO is the repository, by default this one. RECORDING=FOLDER keeps the run, and reuses it.
recording=${RECORDING:+$(realpath -m "$RECORDING")}
REPO=$(realpath "${REPO:-$(dirname "$0")/..}")
matrix=$(realpath "$(dirname "$0")/sixty-cells.ini")
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

race=${recording:-$PWD}/race
if [[ ! -d $race ]]; then
	git clone -q --bare "$REPO" repo.git
	took=$(REPO=$PWD/repo.git seconds run_matrix "$matrix" --best 5% --budget "${BUDGET:-10m}")
	mkdir -p "$(dirname "$race")"
	mv results "$race"
	echo "$took" >"$race.seconds"
fi

fiotree-report --format json "$race" >report.json
jq -r --argjson seconds "$(<"$race.seconds")" '(.best.cells | map(select(.dropped | not))) as $left |
	"live: \([.cells[].n] | add) samples in \($seconds | round) s left \($left | length), " +
	"led by \($left[0].title); 5 at most: \(if ($left | length) <= 5 then "met" else "MISSED" end)"
	' report.json
replay-race "${TRIALS:-400}" "$(jq "$(<"$race.seconds") / ([.cells[].n] | add)" report.json)" "$race"
