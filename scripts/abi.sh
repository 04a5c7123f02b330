# shellcheck shell=bash disable=SC2154
# ./dev abi: checks the libraries against the ABI baselines in abi/. Needs packages.sh, and dev's
# $root and functions.

# Each library has a version script.
library_names() {
	find "$root/src" -name '*.map' -printf 'lib%f\n' | sed 's/\.map$//' | sort
}

# describe_library FILE [BASELINE]
describe_library() {
	abidw --no-corpus-path --no-comp-dir-path --no-architecture --no-elf-needed --no-parameter-names \
		--drop-undefined-syms --type-id-style hash "$1" | python3 "$root/scripts/public_abi.py" "${@:2}"
}

# compare_library FILE BASELINE
compare_library() {
	describe_library "$1" "$2" >"$1.abi" && abidiff --no-default-suppression --no-added-syms "$2" "$1.abi"
}

# check_abi FOLDER [--update]
# FOLDER holds the libraries, with debug information. An update stores nothing unless all checks pass.
check_abi() {
	local library file baseline broken=()
	local -A files
	for library in $(library_names); do
		file=$(find "$1" -name "$library.so")
		# It needs one exact release of wlroots. symbols.py still checks its names.
		if [[ -z $file && $library == libdamage-wlroots-* ]]; then
			echo "abi: $library is not built here, so its types are not compared"
			continue
		fi
		files[$library]=$file
		baseline=$root/abi/$library.abi
		# A new library has no baseline. symbols.py rejects released symbols without one.
		[[ ! -f $baseline ]] || compare_library "$file" "$baseline" || broken+=("$library")
	done
	if ((${#broken[@]} > 0)); then
		echo "abi: not compatible with the baseline: ${broken[*]}" >&2
		return 1
	fi
	python3 "$root/scripts/symbols.py" "$root" "${@:2}" || return
	if (($# > 1)); then
		for library in "${!files[@]}"; do
			describe_library "${files[$library]}" >"${files[$library]}.abi" || return
			cp "${files[$library]}.abi" "$root/abi/$library.abi"
		done
	fi
	echo "abi: ${#files[@]} libraries match the baseline"
}

run_abi() {
	if [[ $# -gt 1 || ${1:---update} != --update ]]; then
		echo "dev: abi takes only --update" >&2
		return 2
	elif [[ $(getconf LONG_BIT) != 64 ]]; then
		echo "dev: the ABI baselines are for 64-bit systems" >&2
		return 2
	fi
	need_packages "${build_packages[@]}" "${test_packages[@]}" "${abi_packages[@]}"
	configure_sanitized
	build_matching build/sanitize '^src/.*\.so\.[0-9.]*: c_LINKER$'
	check_abi "$root/build/sanitize/src" "$@"
}
