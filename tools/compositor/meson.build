if not tools_common.found()
	subdir_done()
endif

server_dependencies = [
	dependency('wayland-server', version: '>= 1.20', required: needs_wayland, include_type: 'system'),
	protocols['xdg-shell'],
	protocols['viewporter'],
	protocols['fractional-scale-v1'],
]
foreach need : server_dependencies
	if not need.found()
		subdir_done()
	endif
endforeach

damage_compositor = executable(
	'damage-compositor',
	'buffer.c',
	'cursor.c',
	'data_device.c',
	'desktop.c',
	'keyboard.c',
	'loop.c',
	'main.c',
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
	install: true,
	install_rpath: program_run_path,
)
