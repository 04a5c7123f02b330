# shellcheck shell=bash disable=SC2154
# The runs whose output was recorded from 0.1. The programs are found in PATH.

# show NAME COMMAND...
# Prints the output and the exit status, with NAME before each line.
show() {
	local status=0
	"${@:2}" >output || status=$?
	echo "exit status $status" | sed "s/^/$1: /" output -
}

# show_json NAME 'KEY|...' COMMAND...
# Likewise, with a line for each JSON key. Of these keys, the value is left out.
show_json() {
	show "$1" "${@:3}" | grep -oE '"[a-z_0-9]+": ?("[^"]*"|[^][{}, ]*)|exit status .*' |
		sed -E "s/^(\"($2)\"):.*/\1/; s/^/$1: /"
}

show_png() {
	echo "$1: pixels $(./png-pixels frame.png | cksum)"
	rm frame.png
}

show_rects() {
	echo "$1: damage $(cksum <frames.rects)"
	rm frames.rects
}

run_guides() {
	local name
	for name in readme hello desktop sprites stale widgets; do
		show "$name" "bin/$name"
	done
}

list_flags() {
	"$1" --help | grep -oE -- '--[a-z][a-z-]*' | LC_ALL=C sort -u
}

readonly particles_flags=(--size 320x240 --count 60 --sprite-size 9 --frames 12 --no-hud --json)

# particles NAME [FLAG...]
particles() {
	local ignored='seconds|fps|cpu_ms|paint_ms|kernels|gl_renderer|sent_percent|boxes_sent'
	# These repaint a cover, or whatever the library expects to be fastest.
	[[ " $* " != *' gl '* && $1 != auto ]] || ignored+='|repainted_percent'
	show_json "particles $1" "$ignored" damage-particles --backend headless "${particles_flags[@]}" \
		--mode damage --png frame.png --record frames.rects "${@:2}"
	# cairo draws those images, in a way that may change.
	[[ " $* " == *' --images '* ]] || show_png "particles $1"
	show_rects "particles $1"
}

run_particles() {
	local mode
	for mode in full fill erase damage auto; do
		particles "$mode" --mode "$mode"
	done
	particles few --moving 5 --buffers 3 --opaque
	particles many --count 5000 --sprite-size 2
	particles highlight --moving 20 --highlight
	particles rotate --rotate --zoom
	particles images --images 10
	particles gl --renderer gl --opaque
	particles scroll --renderer gl --scroll --images 200 --atlas-size 64
}

# Its pixels depend on the fonts, so --verify checks them.
run_toolkit() {
	local toolkit=(damage-toolkit --backend headless --size 480x270 --frames 100 --verify --json)
	show_json toolkit '' "${toolkit[@]}" --record frames.rects
	show_rects toolkit
	show_json 'toolkit scale' '' "${toolkit[@]}" --scale 1.25 --highlight
	show_json 'toolkit bug' '' "${toolkit[@]}" --forget-caret
}

# The compositor may end before it paints a client's last frame. The second client's frames all
# look the same, and it gets to draw them only once the first client's have been painted.
# shellcheck disable=SC2016 # The inner shell expands these.
readonly clients='
	read -r < <(damage-particles "$@" --hold 2>/dev/null)
	read -r < <(damage-particles "$@" --hold --size 8x8 --count 1 --sprite-size 999 --opaque 2>/dev/null)'

# compositor NAME [FLAG...]
# Without a plugin, libdecor draws no decorations, which differ between systems.
compositor() {
	local ignored='frames|commits|(repainted|uploaded|declared|changed)_pixels'
	LIBDECOR_PLUGIN_DIR=/nonexistent show_json "compositor $1" "$ignored" \
		damage-compositor --backend headless --size 400x300 --verify --json --png frame.png "${@:2}" -- \
		bash -c "$clients" bash "${particles_flags[@]}"
	show_png "compositor $1"
}

run_compositor() {
	compositor plain
	compositor refine --refine
	compositor rotated --transform flipped-90
	compositor scaled --scale 1.25
}

run_xmirror() {
	start_xvfb
	start_server env DISPLAY="$x_display" damage-particles --backend x11 "${particles_flags[@]}" --hold
	show_json xmirror '' damage-xmirror --source "$x_display" --backend headless --frames 1 --refine \
		--json --png frame.png
	show_png xmirror
	stop_servers
}

run_programs() {
	local name
	for name in particles toolkit compositor xmirror; do
		show "$name flags" list_flags "damage-$name"
		"run_$name"
	done
}

run_trace() {
	local rects=$recorded/particles.rects
	show 'trace flags' list_flags damage-trace
	show_json 'trace stats' '' damage-trace stats "$rects" --json
	damage-trace dump "$rects" --age 2 >frames.rects
	show_rects 'trace dump'
}

record_rects() {
	damage-particles --backend headless "${particles_flags[@]}" --moving 10 --record "$recorded/particles.rects" >/dev/null
}
