#!/usr/bin/env bash
# Builds the core from the source as others receive it, and uses it from outside.
# Usage: source.sh archive|subproject
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# A repository of the files as they are now: the checkout may be shallow, or have uncommitted work.
make_repository() {
	need_program git
	[[ -e $PACKAGE_SOURCE/.git ]] || skip "the source is not a git checkout"
	mkdir libdamage
	git -C "$PACKAGE_SOURCE" ls-files -z --cached --others --exclude-standard |
		tar -C "$PACKAGE_SOURCE" -c --null --no-recursion --ignore-failed-read -T - | tar -C libdamage -x
	# A hook's variables would lead git back to the checkout.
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
	meson setup maker libdamage "${options[@]}"
	meson dist -C maker --no-tests --formats gztar
	tar -xf "maker/meson-dist/$name.tar.gz"
	rm -rf libdamage maker

	meson setup build "$name" "${options[@]}" --prefix "$scratch/prefix" --libdir lib
	meson install -C build
	rm -rf build "$name"
	if needed_libraries prefix/lib/libdamage.so | grep -Ev '^(libpixman-1|libm|libc|ld-.*)\.'; then
		fail "the core needs more than pixman"
	fi
	[[ -f prefix/lib/libdamage.a ]] || fail "the static library is not built by default"
	export PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig
	build_outside cc damage
	run_outside env LD_LIBRARY_PATH=prefix/lib ./program
}

try_subproject() {
	cp -r "$outside" parent
	mkdir parent/subprojects
	cat >parent/subprojects/libdamage.wrap <<-END
		[wrap-git]
		url = file://$scratch/libdamage
		revision = main

		[provide]
		dependency_names = damage, damage-wayland, damage-xcb, damage-cairo, damage-egl
	END
	meson setup build parent --force-fallback-for=libdamage -Doptimization=0 -Ddebug=false \
		-Dlibdamage:{wayland,xcb,cairo,egl}=disabled
	local names
	names=$(meson introspect build --targets --indent | sed -n 's/^ *"name": "\(.*\)",/\1/p' | sort -u | xargs)
	[[ $names == 'damage program' ]] || fail "the targets are: $names"
	meson compile -C build
	run_outside build/program
}

make_repository
"try_$1"
