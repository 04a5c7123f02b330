wayland_egl = dependency('wayland-egl', required: false, include_type: 'system')
if not damage_egl.found() or not wayland_egl.found() or not protocols['xdg-shell'].found()
	subdir_done()
endif

program = executable(
	'test-egl-servers',
	files('native.c', 'servers.c'),
	dependencies: [live_support, live_libraries, damage_egl, gles, wayland_client, wayland_egl, protocols['xdg-shell']],
)
test('egl-servers', program, suite: 'live', timeout: 600)
