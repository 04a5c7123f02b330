# Argument parsing and error messages. Needs only the core, so that damage-trace builds without cairo.
cli = declare_dependency(
	link_with: static_library('cli', 'cli.c', dependencies: [damage, libm]),
	include_directories: include_directories('.'),
)

process = declare_dependency(
	link_with: static_library('process', 'process.c'),
	include_directories: include_directories('.'),
)

thread_pool = declare_dependency(
	link_with: static_library(
		'thread-pool',
		'thread_pool.c',
		dependencies: [damage, dependency('threads')],
	),
	include_directories: include_directories('.'),
)

# The window and its GL support, for the programs that the option `examples` builds.
tools_common = dependency('', required: false)
tools_gl = dependency('', required: false)
if not with_examples
	subdir_done()
endif

cairo = dependency('cairo', required: get_option('examples'), include_type: 'system')
xkbcommon = dependency('xkbcommon', required: get_option('examples'), include_type: 'system')
if not cairo.found() or not xkbcommon.found()
	subdir_done()
endif

common_sources = files(
	'app.c',
	'flags.c',
	'headless.c',
	'keyboard.c',
	'recording.c',
	'snapshot.c',
	'wait.c',
	'window.c',
)
common_dependencies = [damage, cairo, xkbcommon]

# A back end's dependencies are required only if both it and the examples are explicitly enabled.
needs_wayland = get_option('examples').enabled() and get_option('wayland').enabled()
needs_xcb = get_option('examples').enabled() and get_option('xcb').enabled()

window_wayland = [
	damage_wayland,
	dependency('wayland-client', required: needs_wayland, include_type: 'system'),
	dependency('wayland-cursor', required: needs_wayland, include_type: 'system'),
	protocols['xdg-shell'],
	protocols['xdg-decoration-unstable-v1'],
	protocols['viewporter'],
]
window_x11 = [damage_xcb]
foreach name : ['xcb', 'xcb-present', 'xcb-xkb', 'xkbcommon-x11']
	window_x11 += dependency(name, required: needs_xcb, include_type: 'system')
endforeach

# window_has[NAME] says whether the window is built with that part.
window_has = {}
window_drivers = []
window_flags = []
foreach name, needs : {
	'wayland': window_wayland,
	'libdecor': window_wayland + dependency('libdecor-0', required: false, include_type: 'system'),
	'fractional_scale': window_wayland + protocols['fractional-scale-v1'],
	'x11': window_x11,
}
	found = true
	foreach need : needs
		found = found and need.found()
	endforeach
	window_has += {name: found}
	window_flags += '-DHAVE_@0@=@1@'.format(name.to_upper(), found.to_int())
	window_drivers += found ? needs : []
endforeach
summary(window_has, section: 'Window back ends', bool_yn: true)

if window_has['wayland']
	common_sources += files('wayland/client.c', 'wayland/geometry.c', 'wayland/seat.c', 'wayland/shell.c')
endif
if window_has['x11']
	common_sources += files('x11/client.c', 'x11/input.c', 'x11/toplevel.c')
endif

tools_common = declare_dependency(
	link_with: static_library(
		'tools-common',
		common_sources,
		c_args: window_flags,
		include_directories: private_includes,
		dependencies: common_dependencies + window_drivers + [cli, process],
	),
	dependencies: common_dependencies + [cli, process, libm],
)

# A separate library, so that only the programs that draw with GL link it.
if damage_egl.found()
	wayland_egl = dependency('', required: false)
	if window_has['wayland']
		wayland_egl = dependency(
			'wayland-egl',
			required: needs_wayland and get_option('egl').enabled(),
			include_type: 'system',
		)
	endif
	gl_dependencies = [tools_common, damage_egl, gles]
	tools_gl = declare_dependency(
		link_with: static_library(
			'tools-gl',
			'gl/context.c',
			'gl/crash.c',
			'gl/frames.c',
			c_args: '-DHAVE_WAYLAND_EGL=@0@'.format(wayland_egl.found().to_int()),
			include_directories: private_includes,
			dependencies: gl_dependencies + wayland_egl,
		),
		sources: get_option('b_sanitize').contains('address') ? files('gl/keep-driver.c') : [],
		dependencies: gl_dependencies,
	)
endif
