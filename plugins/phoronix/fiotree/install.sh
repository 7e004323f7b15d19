#!/bin/bash
# A profile may hold no script but the suite's own few, so this one installs a copy of itself as
# the test: fiotree WORKLOAD TREE [FOLDER]. The suite makes the test's own folder $HOME.
set -euo pipefail

install_test() {
	local profile runner

	trap 'echo $? >~/install-exit-status' EXIT
	profile=$(dirname "$(realpath "$0")")
	# The second place serves a profile that is a link into a built checkout.
	if ! runner=$(PATH=$PATH:$profile/../../../build/bin command -v fiotree-run); then
		echo "ERROR: fiotree-run is not on PATH. Install fiotree first." >&2
		exit 2
	fi
	ln -sfn "$(dirname "$(realpath "$runner")")" ~/programs
	install -m 755 "$0" ~/fiotree
}

finish_test() {
	local status=$?

	[[ -z $target ]] || rm -rf --one-file-system "$target" || status=1
	echo "$status" >~/test-exit-status
}

print_results() {
	LC_ALL=C awk -F, '
		{ sub(/\r$/, "") }
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
		{ work = $column["work_ns"]; settle = $column["settle_ns"] }
		END {
			if (NR != 2 || work !~ /^[0-9]+$/ || settle !~ /^[0-9]+$/) {
				print "ERROR: the run did not give one work time and one settle time"
				exit 1
			}
			printf "fiotree total: %.3f ms\n", (work + settle) / 1e6
			printf "fiotree work: %.3f ms\n", work / 1e6
			printf "fiotree settle: %.3f ms\n", settle / 1e6
		}'
}

# With RunAllTestCombinations the suite ignores presets, and passes other mount points instead.
check_preset_folder() {
	local pattern='fiotree\.auto-disk-mount-points=([^;]+)' chosen

	[[ "${PRESET_OPTIONS_VALUES-};${PRESET_OPTIONS-}" =~ $pattern ]] || return 0
	chosen=${BASH_REMATCH[1]}
	if [[ $chosen == */* && ,$chosen, != *,"$1",* ]]; then
		echo "ERROR: the suite ignored the mount point $chosen. Name it in PRESET_OPTIONS_VALUES," \
			"and set RunAllTestCombinations to FALSE in the suite's batch settings."
		exit 2
	fi
}

# One verified sample, in a new folder inside FOLDER. Result lines appear only if all went well.
run_test() {
	# The suite passes a mount point unquoted, so one with spaces arrives in pieces.
	local workload=${1-} tree=${2-} folder=${*:3} phases

	target=
	trap finish_test EXIT
	case $workload in
	extract) phases=extract ;;
	copy | read | delete | stat | rename | chmod | xattr | maildir | package) phases="prepare $workload" ;;
	*)
		echo "ERROR: unknown workload '$workload'; choose one from the profile's menu"
		exit 2
		;;
	esac
	check_preset_folder "$folder"
	folder=$(realpath -e "${folder:-$HOME}")
	target=$(mktemp -d "$folder/fiotree-pts.XXXXXX")

	cd ~
	cat >matrix.ini <<-END
		[matrix]
		phases = $phases
		repeats = 1
		source = $tree
		directory = "$target"

		[phase prepare]
		job = extract
		timed = no
	END
	rm -rf last-result
	programs/fiotree-run matrix.ini --output last-result
	programs/fiotree-report --samples --format csv last-result | print_results
}

if [[ $0 == *install.sh ]]; then
	install_test
else
	[[ -z ${LOG_FILE-} ]] || exec >"$LOG_FILE" 2>&1
	run_test "$@"
fi
