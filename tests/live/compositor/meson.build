if not is_variable('damage_compositor') or not protocols['fractional-scale-v1'].found()
	subdir_done()
endif

compositor_tests = ['command-line', 'pictures', 'verifier', 'bad-clients', 'weston-clients', 'toolkits']
compositor_tests += ['refine', 'popups', 'memory', 'threads', 'layers', 'bad-layers']
failing_compositor = executable(
	'failing-compositor',
	files('failures.c') + test_heap,
	objects: damage_compositor.extract_all_objects(recursive: false),
	include_directories: test_includes,
	link_args: '-Wl,--wrap=dmg_output_paint_frame',
	dependencies: compositor,
)
compositor_arguments = [
	'-DDAMAGE_COMPOSITOR="@0@"'.format(damage_compositor.full_path()),
	'-DFAILING_COMPOSITOR="@0@"'.format(failing_compositor.full_path()),
	'-DDAMAGE_PARTICLES="@0@"'.format(damage_particles.full_path()),
	'-DIS_SANITIZED=@0@'.format(get_option('b_sanitize').contains('address').to_int()),
]
if window_has['wayland'] and window_has['x11']
	compositor_tests += ['nested', 'outputs']
endif

compositor_dependencies = [
	live_support,
	xkbcommon,
	dependency('wayland-client', include_type: 'system'),
	protocols['xdg-shell'],
	protocols['viewporter'],
	protocols['wlr-layer-shell-unstable-v1'],
	protocols['xdg-output-unstable-v1'],
	protocols['fractional-scale-v1'],
]
compositor_support = static_library(
	'compositor-support',
	files('client.c', 'image.c', 'input.c', 'real_client.c', 'run.c', 'test_layer.c', 'test_window.c'),
	c_args: compositor_arguments,
	dependencies: compositor_dependencies,
)
foreach name : compositor_tests
	program = executable(
		'test-compositor-' + name,
		name + '.c',
		c_args: compositor_arguments,
		link_with: compositor_support,
		dependencies: compositor_dependencies,
	)
	test(
		'compositor-' + name,
		program,
		env: known_leaks_env,
		depends: [damage_compositor, failing_compositor, damage_particles],
		suite: 'live',
		timeout: 600,
	)
endforeach
