# shellcheck shell=bash disable=SC2154
# Creates Debian chroots and runs commands in them. Needs packages.sh, and $root, the checkout.

roots_cache=${XDG_CACHE_HOME:-$HOME/.cache}/libdamage

# bootstrap_root SUITE FOLDER
# The root is renamed into place only when complete, so an interrupted attempt is never used.
bootstrap_root() {
	local partial=$2.partial log=$2.log
	need_packages "${bootstrap_packages[@]}"
	echo "dev: making a Debian $1 root in $2" >&2
	mkdir -p "$roots_cache"
	as_root rm -rf --one-file-system "$partial"
	if ! as_root unshare --mount debootstrap --variant=minbase "$1" "$partial" >"$log" 2>&1; then
		tail "$log" >&2
		echo "dev: debootstrap failed: see $log" >&2
		return 1
	fi
	printf '%s\n' force-unsafe-io 'path-exclude=/usr/share/'{doc,locale,man}'/*' |
		as_root tee "$partial/etc/dpkg/dpkg.cfg.d/lean" >/dev/null
	# Packages must start no services.
	printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$partial/usr/sbin/policy-rc.d"
	as_root mv -T "$partial" "$2"
}

# The network may have changed since the root was made.
refresh_resolver() {
	[[ ! -e /etc/resolv.conf ]] || as_root cp -L /etc/resolv.conf "$1/etc/"
}

# in_root FOLDER USER:GROUP COMMAND...
# Runs in the checkout, which is /mnt there. The mounts live in a private namespace.
in_root() {
	local system=$1 user=$2 name passed=()
	shift 2
	for name in CI TERM {http,https,no}_proxy "${!CK_@}" "${!DMG_@}"; do
		[[ -v $name ]] && passed+=("$name=${!name}")
	done
	# shellcheck disable=SC2016 # The inner shell expands these.
	as_root unshare --mount sh -ec '
		system=$1 checkout=$2 user=$3
		shift 3
		mount -t proc proc "$system/proc"
		mount --rbind /dev "$system/dev"
		mount -t tmpfs tmpfs "$system/dev/shm"
		mount -t tmpfs tmpfs "$system/tmp"
		mount --bind "$checkout" "$system/mnt"
		exec chroot --userspec="$user" "$system" /usr/bin/env -i -C /mnt "$@"
	' sh "$system" "$root" "$user" \
		PATH=/usr/sbin:/usr/bin HOME=/tmp LANG=C.UTF-8 "${passed[@]}" "$@"
}
