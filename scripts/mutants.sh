# shellcheck shell=bash disable=SC2154 # dev sets root and the lists of packages.
# ./dev mutants: mutation testing. Injects each fault of tests/mutants, and expects a test to fail.

faults=()
declare -A fault_list fault_tests fault_file fault_text fault_replacement

mutants_error() {
	echo "mutants: $*" >&2
	return 1
}

# docs/contributing.md describes the format.
read_faults() {
	local list list_name line tests name
	for list in "$root"/tests/mutants/*.txt; do
		list_name=$(basename "$list" .txt) tests='' name=''
		while IFS= read -r line || [[ -n $line ]]; do
			case ${name:+in}:$line in
			*: | *:'#'*) ;;
			:'tests: '*) tests=${line#* } ;;
			:'fault: '?* | in:'fault: '?*)
				name=${line#* }
				[[ -z ${fault_list[$name]:-} ]] || mutants_error "$name is listed twice"
				[[ -n $tests ]] || mutants_error "$list names no tests"
				faults+=("$name")
				fault_list[$name]=$list_name
				fault_tests[$name]=$tests
				fault_file[$name]='' fault_text[$name]='' fault_replacement[$name]=''
				;;
			in:'file: '*) fault_file[$name]=${line#* } ;;
			in:'- '*) fault_text[$name]+=${fault_text[$name]:+$'\n'}${line#* } ;;
			in:'+ '*) fault_replacement[$name]+=${fault_replacement[$name]:+$'\n'}${line#* } ;;
			*) mutants_error "$list: cannot read this line: $line" ;;
			esac
		done <"$list"
	done
}

# print_with_fault TREE NAME
# Prints the fault's file with the fault applied. Its text must occur exactly once.
print_with_fault() {
	local file=${fault_file[$2]} text=${fault_text[$2]} source=''
	[[ -f $1/$file ]] && source=$(<"$1/$file")
	local before=${source%%"$text"*}
	local after=${source:${#before}+${#text}}
	if [[ $before == "$source" || $after == *"$text"* || $text == "${fault_replacement[$2]}" ]]; then
		mutants_error "$2 no longer applies: its text must occur once in $file"
		return
	fi
	printf '%s\n' "$before${fault_replacement[$2]}$after"
}

# check_faults NAME...
check_faults() {
	local name status=0
	for name in "$@"; do
		print_with_fault "$root" "$name" >/dev/null || status=1
	done
	return $status
}

# For lint.
check_all_faults() {
	read_faults
	check_faults "${faults[@]}"
}

# Prints the faults that have one of the names, or are in a list of that name.
select_faults() {
	local wanted name is_known
	for wanted in "$@"; do
		is_known=false
		for name in "${faults[@]}"; do
			if [[ $wanted == "$name" || $wanted == "${fault_list[$name]}" ]]; then
				echo "$name"
				is_known=true
			fi
		done
		$is_known || mutants_error "no fault or list in tests/mutants is called $wanted" || return
	done
}

# Prints the tests whose names match the pattern.
matching_tests() {
	local test is_found=false
	for test in "${all_tests[@]}"; do
		# shellcheck disable=SC2053 # It is a pattern.
		[[ $test == $1 ]] && echo "$test" && is_found=true
	done
	$is_found || mutants_error "no test is called $1"
}

# Builds the tests named on standard input, and runs them until one fails.
# With CI set, a missing server is a failure and not a skip.
run_until_failure() {
	local names
	mapfile -t names
	CI=true meson test -C "$scratch/build/mutants" --num-processes 1 --maxfail 1 "${names[@]}" \
		>"$scratch/log" 2>&1
}

# Shows the last step's output, then the message.
scratch_error() {
	tail -n 40 "$scratch/log" >&2
	mutants_error "$@"
}

# prepare_scratch NAME...
# Copies the tree, and checks that the selected faults' tests pass without them.
prepare_scratch() {
	local name pattern patterns tests=''
	tar -C "$root" --exclude=./build --exclude=./.git -c . | tar -C "$scratch" -x
	# A fault that the compiler warns about would say nothing about the tests.
	CC=gcc meson setup "$scratch/build/mutants" "$scratch" -Dwerror=true \
		>"$scratch/log" 2>&1 || scratch_error "the unchanged tree cannot be configured"
	mapfile -t all_tests < <(meson test -C "$scratch/build/mutants" --no-rebuild --list | sed 's/.*[ :]//')
	for name in "$@"; do
		read -ra patterns <<<"${fault_tests[$name]}"
		for pattern in "${patterns[@]}"; do
			tests+=$(matching_tests "$pattern")$'\n'
		done
	done
	sort -u <<<"${tests%$'\n'}" | run_until_failure || scratch_error "the unchanged tree does not pass"
}

# Runs the tests of an applied fault, and prints the verdict.
test_fault() {
	local pattern patterns failure
	read -ra patterns <<<"${fault_tests[$1]}"
	for pattern in "${patterns[@]}"; do
		matching_tests "$pattern" | run_until_failure && continue
		failure=$(sed -En 's/^ *[0-9]+\/[0-9]+ .*[ :]([^ ]+) +FAIL .*/\1/p' "$scratch/log" | head -n 1)
		if [[ -n $failure ]]; then
			echo "caught by $failure"
		else
			scratch_error "$1 does not compile, or its tests did not finish" || echo ERROR
		fi
		return
	done
	echo SURVIVED
}

run_mutants() {
	read_faults
	local chosen=("${faults[@]}") selection name file verdict caught=0
	if (($# > 0)); then
		selection=$(select_faults "$@")
		mapfile -t chosen <<<"$selection"
	elif ! pkg-config --exists wlroots-0.18; then
		echo "mutants: leaving out the list wlroots, which needs wlroots 0.18" >&2
		mapfile -t chosen < <(printf '%s\n' "${faults[@]}" | grep -vxFf <(select_faults wlroots))
	fi
	check_faults "${chosen[@]}"
	need_packages "${build_packages[@]}" "${test_packages[@]}"
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	echo "mutants: building and testing the unchanged tree" >&2
	prepare_scratch "${chosen[@]}"
	for name in "${chosen[@]}"; do
		file=$scratch/${fault_file[$name]}
		print_with_fault "$scratch" "$name" >"$scratch/faulty"
		mv "$file" "$scratch/original"
		cp "$scratch/faulty" "$file"
		verdict=$(test_fault "$name")
		# A copy is newer than the faulty objects, so ninja rebuilds them.
		cp "$scratch/original" "$file"
		printf '%-11s %-34s %s\n' "${fault_list[$name]}" "$name" "$verdict"
		[[ $verdict != caught* ]] || caught=$((caught + 1))
	done
	echo "mutants: $caught of ${#chosen[@]} caught"
	((caught == ${#chosen[@]}))
}
