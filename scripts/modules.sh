# shellcheck shell=bash disable=SC2154 # dev sets root.
# Part of ./dev lint: checks that dependencies point one way, between modules and between files.

# What each module may include besides its own headers: whole modules, or single headers.
declare -Ar module_uses=(
	# Only for the plain public structs dmg_boxes and dmg_budget.
	[base]='damage/region.h damage/accumulator.h'
	[region]='base'
	[accumulator]='base region'
	[history]='base region accumulator'
	[list]='base region accumulator'
	[pixels]='base region accumulator'
	[surface]='base region accumulator'
	[atlas]='base region accumulator pixels'
	[debug]='base region accumulator history pixels'
	[sprite]='base region accumulator history pixels'
	[scene]='base region accumulator history pixels surface'
	# The core's private symbols are hidden, so outside it only inline helpers link.
	[backend]='public base/array.h base/box.h base/budget.h base/options.h'
	[tools]='public base/array.h base/box.h base/budget.h'
	[examples]='public'
)

# The only private header of these modules that other modules may include.
declare -Ar module_interface=(
	[accumulator]=accumulator/accumulator.h
	[history]=history/tracker.h
)

# Public headers that are not named after their module.
declare -Ar header_module=(
	[mapping]=region [moves]=pixels [tracker]=history [layer]=sprite [reader]=sprite [output]=scene
)

# may_include MODULE HEADER
may_include() {
	local module=$1 header=$2 target=${2%%/*}
	local allowed=" $module ${module_uses[$module]:-} "
	if [[ $header == *../* ]]; then
		return 1
	elif [[ $header == damage/* ]]; then
		[[ $allowed != *' public '* ]] || return 0
		target=${header#*/}
		target=${target%.h}
		target=${header_module[$target]:-$target}
	elif [[ ! -d $root/src/$target || $target == "$module" ]]; then
		# A system header, or one of the module's own.
		return 0
	elif [[ ${module_interface[$target]:-$header} != "$header" ]]; then
		return 1
	fi
	[[ $allowed == *" $target "* || $allowed == *" $header "* ]]
}

# list_includes FOLDER...
# Prints FILE:LINE:HEADER for each #include.
list_includes() {
	(cd "$root" && grep -rnoE --include='*.[ch]' --include='*.cpp' '^#\s*include ["<][^">]+' "$@") | sed 's/#.*["<]//'
}

check_modules() {
	local file line header module status=0
	while IFS=: read -r file line header; do
		module=${file#src/}
		module=${module%%/*}
		if ! may_include "$module" "$header"; then
			echo "$file:$line: $module may not include $header (see scripts/modules.sh)" >&2
			status=1
		fi
	done < <(list_includes src tools examples)
	return "$status"
}

check_simd_types() {
	if (cd "$root" && grep -rn --include='*.[ch]' vector_size src) | grep -v '^src/base/simd\.h:' >&2; then
		echo "lint: SIMD types belong in src/base/simd.h" >&2
		return 1
	fi
}

# Prints "FILE HEADER" for each private header that a file of src includes.
include_edges() {
	local file header path
	while IFS=: read -r file _ header; do
		for path in "${file%/*}/$header" "src/$header"; do
			if [[ -f $root/$path ]]; then
				echo "$file $path"
				break
			fi
		done
	done < <(list_includes src)
}

# symbol_edges BUILD_FOLDER
# Prints "OBJECT OBJECT" wherever the first refers to a symbol that the second defines.
symbol_edges() {
	# Ninja's list leaves out the stale objects of deleted sources.
	ninja -C "$1" -t targets all | sed -n 's/^\(src\/.*\.o\): c_COMPILER$/\1/p' |
		(cd "$1" && xargs nm --print-file-name --extern-only --portability) | awk '
			{ gsub(/^.*\/|\.o:$/, "", $1) }
			$3 == "U" { uses[$1, $2] }
			$3 != "U" { definer[$2] = $1 }
			END {
				for (use in uses) {
					split(use, part, SUBSEP)
					if (part[2] in definer) print part[1], definer[part[2]]
				}
				exit NR == 0
			}'
}

# check_cycles BUILD_FOLDER
# The build should be unoptimised, so that it keeps every call. tsort prints each cycle's files.
check_cycles() {
	if ! { include_edges && symbol_edges "$1"; } | sort -u | tsort >/dev/null; then
		echo "lint: the files of src must not include or call each other in a cycle" >&2
		return 1
	fi
}
