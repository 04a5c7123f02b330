# shellcheck shell=bash disable=SC2154
# A cached Debian 13 root, for what older systems lack: Mesa with buffer age and swap-with-damage,
# compositors with fractional scale, and wlroots 0.18. Needs packages.sh, and $root, the checkout.

latest_suite=trixie
latest_cache=${XDG_CACHE_HOME:-$HOME/.cache}/libdamage
latest_root=$latest_cache/$latest_suite

# The root gets its name only once it is whole, so an interrupted attempt is never used.
bootstrap_latest() {
	local partial=$latest_root.partial log=$latest_root.log
	need_packages "${bootstrap_packages[@]}"
	echo "dev: making a Debian 13 root in $latest_root" >&2
	as_root rm -rf --one-file-system "$partial"
	if ! as_root unshare --mount debootstrap --variant=minbase "$latest_suite" "$partial" >"$log" 2>&1; then
		tail "$log" >&2
		echo "dev: debootstrap failed: see $log" >&2
		return 1
	fi
	printf '%s\n' force-unsafe-io 'path-exclude=/usr/share/'{doc,locale,man}'/*' |
		as_root tee "$partial/etc/dpkg/dpkg.cfg.d/lean" >/dev/null
	# Packages must start no services.
	printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$partial/usr/sbin/policy-rc.d"
	as_root mv -T "$partial" "$latest_root"
}

# in_latest USER:GROUP COMMAND...
# Runs in the checkout, which is /mnt there. The mounts end with the command.
in_latest() {
	local user=$1 name passed=()
	shift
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
	' sh "$latest_root" "$root" "$user" \
		PATH=/usr/sbin:/usr/bin HOME=/tmp LANG=C.UTF-8 "${passed[@]}" "$@"
}

# Makes the root and installs what it lacks. A second caller waits for the first.
prepare_latest() {
	mkdir -p "$latest_cache"
	(
		flock 9
		[[ -d $latest_root ]] || bootstrap_latest
		# The network may have changed since the root was made.
		[[ ! -e /etc/resolv.conf ]] || as_root cp -L /etc/resolv.conf "$latest_root/etc/"
		# shellcheck disable=SC2016 # The inner shell expands these.
		in_latest 0:0 bash -ec '
			source scripts/packages.sh
			# Finishes an installation that was interrupted.
			if [[ -n $(dpkg --audit)$(ls /var/lib/dpkg/updates) ]]; then
				export DEBIAN_FRONTEND=noninteractive
				dpkg --configure -a || true
				apt-get install -qq -y --no-install-recommends --fix-broken
			fi
			need_packages "${build_packages[@]}" "${test_packages[@]}"
			want_bench_packages
			apt-get clean
		' >&2
	) 9>"$latest_root.lock"
}

# As the caller, who then owns what is built.
run_in_latest() {
	prepare_latest
	in_latest "$(id -u):$(id -g)" "$@"
}
