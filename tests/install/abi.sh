#!/usr/bin/env bash
# Tests ./dev abi on a toy library: it must accept a proper addition and reject each kind of mistake.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/abi.sh
source "$PACKAGE_SOURCE/scripts/abi.sh"

need_program abidiff
root=$scratch/tree
readonly header=include/damage/base.h script=src/damage.map

# set_version MINOR DISTRIBUTION
set_version() {
	sed -i "s/_MINOR .*/_MINOR $1/" $header
	echo "libdamage (0.$1.0) $2; urgency=medium" >debian/changelog
}

build_and_check() {
	cc -g -shared -fPIC -I "$root/include" src/toy.c -Wl,--version-script=$script -o src/libdamage.so ||
		fail "the toy library does not build"
	check_abi src "$@" >"$scratch/log" 2>&1
}

# Release 0.1 has dmg_old(), and 0.2 is open for additions.
create_tree() {
	mkdir -p "$root"/{abi,debian,include/damage,src}
	cd "$root"
	ln -s "$PACKAGE_SOURCE/scripts" .
	cat >$header <<-END
		#define DMG_VERSION_MAJOR 0
		#define DMG_VERSION_MINOR 1
		#define DMG_VERSION_PATCH 0
		#define DMG_API
		struct dmg_point { int x, y; };
		/** Released. */
		DMG_API int dmg_old(const struct dmg_point *point);
	END
	printf '%s\n' '#include <damage/base.h>' \
		'int dmg_old(const struct dmg_point *p) { return p->x; }' >src/toy.c
	echo 'DAMAGE_0.1 { global: dmg_old; local: *; };' >$script
	set_version 1 UNRELEASED
	build_and_check --update || fail "the first baseline was refused: $(<"$scratch/log")"
	echo 'DAMAGE_0.2 { } DAMAGE_0.1;' >>$script
	set_version 2 UNRELEASED
	build_and_check --update || fail "the new node was refused: $(<"$scratch/log")"
	cp -a "$root" "$scratch/pristine"
}

reset_tree() {
	cd "$scratch"
	rm -rf "$root"
	cp -a pristine "$root"
	cd "$root"
}

# add_function COMMENT [RELEASE]
add_function() {
	printf '/** %s */\nDMG_API void dmg_new(void);\n' "$1" >>$header
	echo 'void dmg_new(void) {}' >>src/toy.c
	(($# < 2)) || sed -i -E "s/^(DAMAGE_$2 \{)( global:)?/\1 global: dmg_new;/" $script
}

# expect_rejection MESSAGE
# An update must fail and store nothing, and the check must still fail after it.
expect_rejection() {
	local stored
	stored=$(find abi debian -type f -exec cksum {} +)
	! build_and_check --update || fail "--update accepted: $1"
	[[ $(find abi debian -type f -exec cksum {} +) == "$stored" ]] || fail "--update stored: $1"
	! build_and_check || fail "the check accepted: $1"
	grep -F "$1" "$scratch/log" || fail "expected \"$1\", but got: $(<"$scratch/log")"
	reset_tree
}

create_tree

add_function '@since 0.2' 0.2
! build_and_check || fail "a stale Debian symbols file was accepted"
if ! build_and_check --update || ! build_and_check; then
	fail "a proper addition was refused: $(<"$scratch/log")"
fi
grep -xF ' dmg_new@DAMAGE_0.2 0.2.0' debian/libdamage0.symbols
reset_tree

sed -i 's/int x, y/int y, x/' $header
expect_rejection 'not compatible with the baseline'

sed -i 's/int x, y/int x, z/' $header
expect_rejection 'dmg_point.y was int, and is now gone'

sed -i 's/const struct/struct/' $header src/toy.c
expect_rejection 'dmg_old was int (dmg_point const *), and is now int (dmg_point *)'

sed -i 's/global: dmg_old;//; s/{ }/{ global: dmg_old; }/' $script
expect_rejection 'not compatible with the baseline'

add_function 'New.' 0.1
expect_rejection 'dmg_new is new, but DAMAGE_0.1 is not open'

add_function 'New.' 0.1
rm abi/libdamage.abi
expect_rejection 'dmg_new is new, but DAMAGE_0.1 is not open'

add_function '@since 0.2' 0.2
set_version 2 unstable
expect_rejection 'dmg_new is new, but DAMAGE_0.2 is not open'

add_function '@since 0.2'
expect_rejection 'dmg_new is declared DMG_API, but is not listed'

add_function 'New.' 0.2
expect_rejection 'needs @since 0.2'

sed -i 's/dmg_old;/dmg_old; dmg_*;/' $script
expect_rejection 'dmg_* is listed, but no public header declares it'

sed -i 's/0\.2\.0/0.1.0/' debian/changelog
expect_rejection 'debian/changelog has (0.1.0)'
