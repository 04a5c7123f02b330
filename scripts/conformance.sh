# shellcheck shell=bash disable=SC2154
# ./dev conformance. Needs packages.sh, and dev's $root and functions.

# WLCS's groups for the protocols that the compositor offers.
conformance_groups=(
	'ClientSurfaceEventsTest.*' '*/SurfacePointerMotionTest.*' 'WlOutputTest.*' 'XdgOutput*'
	'*/Subsurface*Test.*' 'FrameSubmission.*' '*BadBufferTest.*'
	'XdgSurface*' 'XdgToplevel*' '*XdgPopup*' '*InputCombinations.*' '*LayerSurface*'
)
conformance_minimum=235

# list_conformance_tests RUNNER MODULE FILTER
list_conformance_tests() {
	local IFS=:
	"$1" "$2" --gtest_list_tests --gtest_filter="${conformance_groups[*]}" |
		awk '/^[^ ]/ { group = $1; next } { print group $1 }' | { grep -F -e "$3" || true; }
}

# leave_out_tests LIST
# Passes on the names of the tests to run. The others go to LIST, each with its reason.
leave_out_tests() {
	awk -v list="$1" '
		NR != FNR {
			for (i = 0; i < count; i++) {
				if ($0 ~ patterns[i]) {
					print $0 ": " reasons[i] >list
					next
				}
			}
			print
			next
		}
		sub(/^reason: /, "") { reason = $0; next }
		/^[^#]/ { reasons[count + 0] = reason; patterns[count++] = $0 }
	' "$root/tests/conformance/left-out.txt" -
}

# run_conformance_tests RUNNER MODULE FOLDER
# Runs the tests named on standard input, with a log in FOLDER for each process. They mostly wait for
# frames, so there are more processes than cores.
run_conformance_tests() {
	# shellcheck disable=SC2016 # The inner shell expands these.
	XDG_RUNTIME_DIR=$3 xargs -n 25 -P $(($(nproc) + 2)) bash -c '
		IFS=:
		timeout --foreground 300 "$0" "$1" --gtest_color=no --gtest_also_run_disabled_tests \
			--gtest_filter="${*:3}" >"$2/$$.log" 2>&1 ||
			{ echo "conformance: WLCS ended with status $?; see $2/$$.log" >&2; exit 1; }
	' "$@"
}

# Prints the part of the logs that belongs to each test in FOLDER/failed.txt.
show_conformance_failures() {
	awk '
		NR == FNR { failed[$0]; next }
		FNR == 1 || /^\[-----/ { shows = 0 }
		/^\[ RUN/ { shows = $4 in failed }
		shows
	' "$1/failed.txt" "$1"/*.log
	sed 's/^/failed: /' "$1/failed.txt"
}

# conformance_in BUILD FILTER
conformance_in() {
	local filter=$2 module=$root/$1/tests/conformance/conformance.so results=$root/$1/conformance
	local runner status=0 passed failed
	build "$1" tests/conformance/conformance.so
	runner=$(pkg-config --variable=test_runner wlcs)
	if [[ $1 == build/sanitize ]]; then
		# AddressSanitizer has to be in the program itself.
		runner+=.asan
		export LSAN_OPTIONS="suppressions='$root/tests/conformance/leaks.supp'"
	fi
	rm -rf "$results"
	mkdir "$results"
	touch "$results/left-out.txt"
	list_conformance_tests "$runner" "$module" "$filter" |
		leave_out_tests "$results/left-out.txt" >"$results/chosen.txt"
	if [[ ! -s $results/chosen.txt ]]; then
		echo "dev: no conformance test that is run has '$filter' in its name" >&2
		return 2
	fi
	run_conformance_tests "$runner" "$module" "$results" <"$results/chosen.txt" || status=1

	# A test that was skipped, or lost in a crash, has failed.
	sed -n 's/^\[       OK \] \([^ ]*\).*/\1/p' "$results"/*.log | sort >"$results/passed.txt"
	sort "$results/chosen.txt" | comm -23 - "$results/passed.txt" >"$results/failed.txt"
	passed=$(wc -l <"$results/passed.txt")
	failed=$(wc -l <"$results/failed.txt")
	if ((failed > 0)); then
		show_conformance_failures "$results"
		status=1
	fi
	if [[ -z $filter ]] && ((passed < conformance_minimum)); then
		echo "conformance: at least $conformance_minimum tests must pass" >&2
		status=1
	fi
	echo "WLCS $(pkg-config --modversion wlcs); $(wc -l <"$results/left-out.txt") tests left out," \
		"for the reasons in ${results#"$root"/}/left-out.txt"
	echo "$passed passed, $failed failed"
	return "$status"
}

run_conformance() {
	local folder=build/test
	if [[ ${1:-} == --sanitize ]]; then
		folder=build/sanitize
		shift
	fi
	if (($# > 1)); then
		echo "dev: conformance takes --sanitize, then one part of a test's name" >&2
		return 2
	fi
	need_packages "${build_packages[@]}" "${conformance_packages[@]}"
	if [[ $folder == build/test ]]; then configure_test "$(is_ci)"; else configure_sanitized; fi
	conformance_in "$folder" "${1:-}"
}
