# shellcheck shell=bash disable=SC2154
# ./dev lint and ./dev docs. Needs the other scripts, and dev's $root and functions.

# The sources of past releases are test data, and never change.
not_released=(-not -path "$root/tests/compat/[0-9]*")

project_files() {
	find "$root"/{include,src,tools,examples,tests} "${not_released[@]}" -name "$1" | sort
}

# Prints the C files that need wlroots 0.18, or with -not the others.
wlroots_files() {
	find "$root"/{src,tools,examples,tests} "${not_released[@]}" -name '*.c' "$@" -path "$root/*/wlroots/*" | sort
}

# tidy FOLDER [FLAG...]
# Checks the files named on standard input, one per process, since the analyser leaks state between
# files. The default max-nodes takes four times as long.
tidy() {
	xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$root/$1/tidy" "${@:2}" \
		--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=20000} 2>&1 |
		{ grep -v 'warnings\? generated\.$' || true; }
}

# store_tidy_commands FOLDER
# Stores the compilation database on standard input where tidy looks for it.
store_tidy_commands() {
	mkdir -p "$root/$1/tidy"
	python3 "$root/scripts/unique_commands.py" >"$root/$1/tidy/compile_commands.json"
}

# For tidy_wlroots, inside the Debian 13 root. The tests there may be using build/latest.
run_configure_inside() {
	configure_latest build/latest-lint
	build_matching build/latest-lint '\.h: CUSTOM_COMMAND$'
}

# Without wlroots 0.18, this system's clang-tidy gets the flags and headers of the Debian 13 root.
tidy_wlroots() {
	if pkg-config --exists wlroots-0.18; then
		wlroots_files | tidy build/clang
	elif [[ -n ${CI:-} || -d $latest_root ]]; then
		run_in_latest ./dev configure-inside
		sed "s|/mnt/|$root/|g; s|/usr/include|$latest_root&|g" "$root/build/latest-lint/compile_commands.json" |
			store_tidy_commands build/latest-lint
		wlroots_files | tidy build/latest-lint --extra-arg=--sysroot="$latest_root"
	else
		echo "lint: clang-tidy skips the code for wlroots 0.18 until you run ./dev prepare-latest" >&2
	fi
}

# Fails if anything public has no comment.
make_reference() {
	mkdir -p "$root/build"
	rm -rf "$root/build/reference"
	(cd "$root" && doxygen docs/Doxyfile)
}

run_docs() {
	need_packages "${docs_packages[@]}"
	make_reference
	echo "docs: open $root/build/reference/index.html"
}

need_lint_packages() {
	need_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"
	want_bench_packages
}

run_lint_basic() {
	need_lint_packages
	shellcheck --external-sources --source-path="$root" "$root"/{dev,.ci/run,scripts/*.sh}
	project_files '*.sh' | xargs -d '\n' shellcheck --external-sources --source-path="$root"
	flake8 --max-line-length=100 --extend-ignore=E203 "$root/scripts"
	mypy --strict --no-error-summary --cache-dir="$root/build/mypy" "$root"/scripts/*.py
	check_all_faults
	check_modules
	check_simd_types
	make_reference
	{ project_files '*.[ch]' && project_files '*.cpp'; } | xargs -d '\n' clang-format --dry-run --Werror
	configure_test true
	build build/test
}

# Shares no build folder with another job, so that CI can run it beside them.
run_lint_clang() {
	need_lint_packages
	# Unlike gcc's, clang's warnings do not depend on optimisation.
	CC=clang CXX=clang++ configure build/clang -Dauto_features=enabled -Dimgui=enabled -Dwerror=true \
		-Doptimization=0
	# Only the libraries and the generated headers: clang-tidy gives clang's warnings for the rest.
	build_matching build/clang '^src/.*: c_(COMPILER|LINKER)$|\.h: CUSTOM_COMMAND$'
	check_cycles "$root/build/clang"
	store_tidy_commands build/clang <"$root/build/clang/compile_commands.json"
	{ project_files '*.cpp' && wlroots_files -not; } | tidy build/clang
	tidy_wlroots
	# Code that only an Arm build compiles.
	grep -rlE --include='*.c' --exclude='*avx2*' -i 'neon|"base/simd\.h"' "$root/src" |
		tidy build/clang --checks='clang-diagnostic-*' \
			--extra-arg={--target=aarch64-linux-gnu,-isystem/usr/aarch64-linux-gnu/include}
}

run_lint() {
	run_lint_basic
	run_lint_clang
}
