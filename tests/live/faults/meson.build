foreach name, client : presenter_clients
	program = executable(
		'test-faults-' + name,
		files('presenters.c') + test_heap,
		c_args: '-DSERVER=' + (name == 'xcb' ? 'LIVE_XVFB' : 'LIVE_WESTON'),
		dependencies: [client, cc.find_library('dl', required: false)],
	)
	test('faults-' + name, program, suite: 'live', timeout: 600)
endforeach

if not (
	is_variable('damage_particles')
	and is_variable('damage_toolkit')
	and is_variable('damage_xmirror')
	and window_has['wayland']
	and window_has['x11']
)
	subdir_done()
endif

program = executable(
	'test-faults-programs',
	'programs.c',
	'proxy.c',
	c_args: [
		'-DDAMAGE_PARTICLES="@0@"'.format(damage_particles.full_path()),
		'-DDAMAGE_TOOLKIT="@0@"'.format(damage_toolkit.full_path()),
		'-DDAMAGE_XMIRROR="@0@"'.format(damage_xmirror.full_path()),
		'-DHAVE_GL=@0@'.format(tools_gl.found().to_int()),
	],
	dependencies: [live_support, xcb],
)
test(
	'faults-programs',
	program,
	env: known_leaks_env,
	depends: [damage_particles, damage_toolkit, damage_xmirror],
	suite: 'live',
	# It is long and mostly waits, so it must not start last.
	priority: 1,
	timeout: 300,
)
