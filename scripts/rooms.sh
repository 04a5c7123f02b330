# shellcheck shell=bash disable=SC2154 # dev sets root.
# Part of ./dev lint: checks that #include lines between the rooms of src point one way.

# What each room may include besides itself: whole rooms, or single private headers.
declare -Ar room_uses=(
	[base]=''
	# The loops over boxes follow the one choice of an instruction set.
	[region]='base pixels/kernels/kernels.h'
	[history]='base region'
	[pixels]='base region'
	[sprite]='base region history pixels'
	[atlas]='base region pixels'
	[debug]='base region history pixels'
	[surface]='base region'
	[scene]='base region history pixels surface'
	# Outside the core, whose private symbols are hidden, only inline helpers link.
	[backend]='public base/array.h base/options.h base/box.h'
	[tools]='public base/array.h'
	[examples]='public'
)

# The public headers that are not named for their room.
declare -Ar header_room=(
	[accumulator]=region [mapping]=region [tracker]=history [layer]=sprite [reader]=sprite
	[output]=scene
)

# may_include ROOM HEADER
may_include() {
	local room=$1 header=$2 target=${2%%/*}
	local allowed=" $room ${room_uses[$room]:-} "
	if [[ $header == *../* ]]; then
		return 1
	elif [[ $header == damage/* ]]; then
		[[ $allowed != *' public '* ]] || return 0
		target=${header#*/}
		target=${target%.h}
		target=${header_room[$target]:-$target}
	elif [[ ! -d $root/src/$target ]]; then
		# A header of the system, or of the same room.
		return 0
	fi
	[[ $allowed == *" $target "* || $allowed == *" $header "* ]]
}

check_rooms() {
	local file line header room status=0
	while IFS=: read -r file line header; do
		room=${file#src/}
		room=${room%%/*}
		header=${header#*[\"<]}
		if ! may_include "$room" "$header"; then
			echo "$file:$line: $room may not include $header (see scripts/rooms.sh)" >&2
			status=1
		fi
	done < <(cd "$root" && grep -rnoE --include='*.[ch]' '^#include ["<][^">]+' src examples)
	return "$status"
}
