#!/usr/bin/env bash
# Builds the core from a release archive or as a subproject, and links a downstream program to it.
# Usage: source.sh archive|subproject
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# Commits the working tree to a new repository, since the checkout may be shallow or dirty.
make_repository() {
	need_program git
	[[ -e $PACKAGE_SOURCE/.git ]] || skip "the source is not a git checkout"
	mkdir libdamage
	git -C "$PACKAGE_SOURCE" ls-files -z --cached --others --exclude-standard |
		tar -C "$PACKAGE_SOURCE" -c --null --no-recursion --ignore-failed-read -T - | tar -C libdamage -x
	# In a git hook, these would point git at the checkout.
	unset "${!GIT_@}"
	export GIT_CONFIG_GLOBAL=/dev/null
	git -C libdamage init --quiet --initial-branch=main
	git -C libdamage add --all --force
	git -C libdamage -c user.name=test -c user.email=test@libdamage.invalid commit --quiet --message=test
}

hide_all_but_pixman() {
	mkdir only-pixman
	cp "$(pkg-config --variable=pcfiledir pixman-1)/pixman-1.pc" only-pixman
	export PKG_CONFIG_LIBDIR=$scratch/only-pixman
	unset PKG_CONFIG_PATH
}

try_archive() {
	local name=libdamage-$PACKAGE_VERSION options=(-Dauto_features=disabled -Doptimization=0)
	hide_all_but_pixman
	meson setup dist-build libdamage "${options[@]}"
	meson dist -C dist-build --no-tests --formats gztar
	tar -xf "dist-build/meson-dist/$name.tar.gz"
	rm -rf libdamage dist-build

	meson setup build "$name" "${options[@]}" --prefix "$scratch/prefix" --libdir lib
	meson install -C build
	rm -rf build "$name"
	if needed_libraries prefix/lib/libdamage.so | grep -Ev '^(libpixman-1|libm|libc|ld-.*)\.'; then
		fail "the core needs more than pixman"
	fi
	[[ -f prefix/lib/libdamage.a ]] || fail "the static library is not built by default"
	export PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig
	build_downstream cc damage
	run_downstream env LD_LIBRARY_PATH=prefix/lib ./program
}

try_subproject() {
	cp -r "$downstream" parent
	mkdir parent/subprojects
	cat >parent/subprojects/libdamage.wrap <<-END
		[wrap-git]
		url = file://$scratch/libdamage
		revision = main

		[provide]
		dependency_names = damage, damage-wayland, damage-xcb, damage-cairo, damage-egl, damage-wlroots-0.18
	END
	meson setup build parent --force-fallback-for=libdamage -Doptimization=0 -Ddebug=false \
		-Dlibdamage:{wayland,xcb,cairo,egl,wlroots}=disabled
	local names
	names=$(meson introspect build --targets --indent | sed -n 's/^ *"name": "\(.*\)",/\1/p' | sort -u | xargs)
	[[ $names == 'damage program' ]] || fail "the targets are: $names"
	meson compile -C build
	run_downstream build/program
}

make_repository
"try_$1"
