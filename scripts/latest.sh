# shellcheck shell=bash disable=SC2154
# A cached Debian 13 root, for what older systems lack: Mesa with buffer age and swap-with-damage,
# compositors with fractional scale, and wlroots 0.18. Needs packages.sh and root.sh.

latest_suite=trixie
latest_root=$roots_cache/$latest_suite

# prepare_latest [PACKAGE...]
# Creates the root and installs missing packages, and these too, under a lock.
# shellcheck disable=SC2120 # dev passes packages.
prepare_latest() {
	mkdir -p "$roots_cache"
	(
		flock 9
		[[ -d $latest_root ]] || bootstrap_root "$latest_suite" "$latest_root"
		refresh_resolver "$latest_root"
		# shellcheck disable=SC2016 # The inner shell expands these.
		in_root "$latest_root" 0:0 bash -ec '
			source scripts/packages.sh
			# Finishes an installation that was interrupted.
			if [[ -n $(dpkg --audit)$(ls /var/lib/dpkg/updates) ]]; then
				export DEBIAN_FRONTEND=noninteractive
				dpkg --configure -a || true
				apt-get install -qq -y --no-install-recommends --fix-broken
			fi
			need_packages "${build_packages[@]}" "${test_packages[@]}" "${latest_packages[@]}" "$@"
			want_bench_packages
			apt-get clean
		' bash "$@" >&2
	) 9>"$latest_root.lock"
}

# Runs as the calling user, so that build outputs are not owned by root.
run_in_latest() {
	prepare_latest
	in_root "$latest_root" "$(id -u):$(id -g)" "$@"
}
