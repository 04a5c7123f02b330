bench_args = cc.has_function('mallinfo2') ? ['-DHAVE_MALLINFO2'] : []
bench_dependencies = [damage, libm]

# The peer of the scene rows. Its interface changes with each release.
wlroots = dependency('wlroots-0.18', required: false, include_type: 'system')
if not wlroots.found()
	wlroots = dependency(
		'wlroots',
		version: ['>=0.15', '<0.16'],
		required: false,
		include_type: 'system',
	)
endif
if wlroots.found()
	bench_args += ['-DHAVE_WLROOTS', '-DWLR_USE_UNSTABLE']
	bench_dependencies += [
		wlroots,
		dependency('wayland-server', include_type: 'system'),
		dependency('libdrm', include_type: 'system').partial_dependency(compile_args: true),
	]
endif

sdl2 = dependency('sdl2', version: '>= 2.0.18', required: false, include_type: 'system')
if damage_egl.found()
	bench_args += ['-DHAVE_EGL'] + (sdl2.found() ? ['-DHAVE_SDL2'] : [])
	bench_dependencies += [damage_egl, gles, sdl2]
endif

executable(
	'damage-bench',
	'accumulator.c',
	'atlas.c',
	'bench.c',
	'blit.c',
	'gl.c',
	'gl_sdl.c',
	'particles.c',
	'scene.c',
	'scene_peer.c',
	'swarm.c',
	'verify.c',
	'sprites.c',
	'swirl.c',
	'workloads.c',
	c_args: bench_args,
	include_directories: test_includes,
	dependencies: bench_dependencies,
	build_by_default: get_option('tests').enabled(),
)
