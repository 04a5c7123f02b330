# shellcheck shell=bash disable=SC2154
# ./dev abi: whether programs built against the stored interface still work. Needs packages.sh, and
# dev's $root and functions.

abi_libraries=(libdamage libdamage-wayland libdamage-xcb libdamage-cairo libdamage-egl)

# describe_library FILE [BASELINE]
describe_library() {
	abidw --no-corpus-path --no-comp-dir-path --no-architecture --no-elf-needed --no-parameter-names \
		--drop-undefined-syms --type-id-style hash "$1" | python3 "$root/scripts/public_abi.py" "${@:2}"
}

# compare_library FILE BASELINE
compare_library() {
	describe_library "$1" "$2" >"$1.abi" && abidiff --no-default-suppression --no-added-syms "$2" "$1.abi"
}

run_abi() {
	if [[ $# -gt 1 || ${1:---update} != --update ]]; then
		echo "dev: abi takes only --update" >&2
		return 2
	elif [[ $(getconf LONG_BIT) != 64 ]]; then
		echo "dev: the stored interface is that of 64-bit systems" >&2
		return 2
	fi
	need_packages "${build_packages[@]}" "${test_packages[@]}" "${abi_packages[@]}"
	local folder=$root/build/sanitize libraries
	# shellcheck disable=SC2034 # For build.
	local targets=(build.ninja)
	build_sanitized
	mapfile -t libraries < <(ninja -C "$folder" -t targets all |
		sed -n 's/^\(src\/.*\.so\.[0-9.]*\): c_LINKER$/\1/p')
	ninja -C "$folder" "${libraries[@]}" >&2

	local library baseline file broken=()
	for library in "${abi_libraries[@]}"; do
		baseline=$root/abi/$library.abi
		file=$(find "$folder/src" -name "$library.so")
		if (($# > 0)); then
			describe_library "$file" >"$file.abi"
			cp "$file.abi" "$baseline"
		else
			compare_library "$file" "$baseline" || broken+=("$library")
		fi
	done
	if ((${#broken[@]} > 0)); then
		echo "abi: not compatible with the baseline: ${broken[*]}" >&2
		return 1
	fi
	echo "abi: ${#abi_libraries[@]} libraries match the baseline"
}
