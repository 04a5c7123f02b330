if not tools_common.found()
	subdir_done()
endif

server_dependencies = [
	dependency('wayland-server', version: '>= 1.20', required: needs_wayland, include_type: 'system'),
	protocols['wlr-layer-shell-unstable-v1'],
	protocols['xdg-output-unstable-v1'],
	protocols['xdg-shell'],
	protocols['viewporter'],
	protocols['fractional-scale-v1'],
]
foreach need : server_dependencies
	if not need.found()
		subdir_done()
	endif
endforeach

# The server, which damage-compositor, damage-check and the conformance tests share.
compositor = declare_dependency(
	link_with: static_library(
		'compositor',
		'buffer.c',
		'cursor.c',
		'data_device.c',
		'desktop.c',
		'interfaces.c',
		'keyboard.c',
		'layer_layout.c',
		'layer_surface.c',
		'loop.c',
		'options.c',
		'output.c',
		'pointer.c',
		'positioner.c',
		'program.c',
		'region.c',
		'resource.c',
		'screen.c',
		'seat.c',
		'server.c',
		'shuffle.c',
		'socket.c',
		'subsurface.c',
		'surface.c',
		'verify.c',
		'viewport.c',
		'xdg_popup.c',
		'xdg_surface.c',
		'xdg_toplevel.c',
		dependencies: [tools_common, thread_pool, server_dependencies],
	),
	include_directories: include_directories('.'),
	dependencies: [tools_common, thread_pool, server_dependencies],
)

damage_compositor = executable(
	'damage-compositor',
	'main.c',
	dependencies: compositor,
	install: true,
	install_rpath: program_run_path,
)

subdir('check')
