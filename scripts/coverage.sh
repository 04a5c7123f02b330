# shellcheck shell=bash disable=SC2154 # dev sets root and the lists of packages.
# ./dev coverage: line coverage of the core under the unit tests.

readonly minimum_coverage=95

# Sums gcovr's CSV by module, and fails if the total is too low.
print_coverage() {
	sort "$1" | awk -F, -v minimum="$minimum_coverage" '
		function row(name, run, all) {
			printf "%-11s %5d of %5d lines %6.1f%%\n", name, run, all, int(1000 * run / all) / 10
		}
		split($1, path, "/") > 2 {
			if (!(path[2] in lines)) modules[++count] = path[2]
			lines[path[2]] += $2; covered[path[2]] += $3
			all_lines += $2; all_covered += $3
		}
		END {
			if (all_lines == 0) exit 1
			for (i = 1; i <= count; i++) row(modules[i], covered[modules[i]], lines[modules[i]])
			row("total", all_covered, all_lines)
			exit 100 * all_covered < minimum * all_lines
		}'
}

run_coverage() {
	need_packages "${build_packages[@]}" "${coverage_packages[@]}"
	local folder=$root/build/coverage
	CC=gcc configure build/coverage -Dauto_features=disabled -Dtests=enabled -Db_coverage=true \
		-Doptimization=1
	find "$folder" -name '*.gcda' -delete
	# damage-trace's commands are also run under a limit on file sizes, which gcov's counts exceed.
	local tests
	mapfile -t tests < <(list_tests build/coverage --suite unit | sed 's/.* //' | grep -v '^trace-commands')
	run_suite build/coverage "${tests[@]}" >&2
	mkdir -p "$folder/report"
	(cd "$folder" && gcovr --root "$root" --filter "$root/src/" \
		--csv report/files.csv --html-details report/index.html src/libdamage.so*.p)
	echo "coverage: the report is $folder/report/index.html"
	if ! print_coverage "$folder/report/files.csv"; then
		echo "coverage: under $minimum_coverage%" >&2
		return 1
	fi
}
