# shellcheck shell=bash disable=SC2154
# Builds the examples of 0.1 in bin/, against the libdamage that pkg-config finds.

# build_examples [FLAG...]
build_examples() {
	local examples=$released/examples cc flags libraries xml name source
	read -ra cc <<<"$PACKAGE_CC"
	local modules=(damage-{wayland,xcb,cairo,egl} wayland-{client,cursor,egl,server} libdecor-0
		xcb-{present,xkb} xkbcommon-x11 glesv2)
	read -ra flags < <(pkg-config --cflags "${modules[@]}")
	read -ra libraries < <(pkg-config --libs "${modules[@]}")
	# Not all warnings are errors: a later compiler may add some, and these sources cannot change.
	cc+=("$@" "${flags[@]}" -std=c11 -D_GNU_SOURCE -ffp-contract=off
		-Werror={implicit-function-declaration,incompatible-pointer-types,int-conversion}
		-DHAVE_{WAYLAND,WAYLAND_EGL,LIBDECOR,FRACTIONAL_SCALE,X11}"=1"
		-I. -I"$examples/common" -I"$released/src/tools/cli")

	mkdir bin objects
	for xml in stable/xdg-shell/xdg-shell stable/viewporter/viewporter \
		staging/fractional-scale/fractional-scale-v1 unstable/xdg-decoration/xdg-decoration-unstable-v1; do
		name=${xml##*/} xml=$(pkg-config --variable=pkgdatadir wayland-protocols)/$xml.xml
		wayland-scanner client-header "$xml" "$name-client-protocol.h"
		wayland-scanner server-header "$xml" "$name-server-protocol.h"
		wayland-scanner private-code "$xml" "$name-protocol.c"
	done
	for source in ./*-protocol.c "$released"/src/tools/cli/cli.c "$examples"/common/{,*/}*.c; do
		name=${source#"$released"/}
		"${cc[@]}" -c "$source" -o "objects/${name//[.\/]/-}.o"
	done
	ar rcs common.a objects/*.o

	for source in "$released/readme.c" "$examples"/{,guides/}*.c; do
		"${cc[@]}" "$source" "${libraries[@]}" -o "bin/$(basename "$source" .c)"
	done
	for name in particles toolkit compositor xmirror; do
		"${cc[@]}" "$examples/$name"/*.c common.a "${libraries[@]}" -lm -o "bin/damage-$name"
	done
}
