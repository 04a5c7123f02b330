if not damage_xcb.found()
	subdir_done()
endif

xcb_composite = dependency('xcb-composite', required: get_option('tests'), include_type: 'system')
foreach name, needs : {'source': [], 'ancestors': [xcb_composite], 'xwayland': [xcb_composite]}
	if needs.length() > 0 and not xcb_composite.found()
		continue
	endif
	program = executable(
		'test-xcb-' + name,
		name + '.c',
		'source_fixture.c',
		'x11_client.c',
		dependencies: [live_support, damage_xcb, cc.find_library('dl', required: false), needs],
	)
	test('xcb-' + name, program, suite: 'live', timeout: 300)
endforeach

if is_variable('damage_xmirror')
	program = executable(
		'test-xmirror',
		'mirror.c',
		'x11_client.c',
		c_args: [
			'-DDAMAGE_XMIRROR="@0@"'.format(damage_xmirror.full_path()),
			'-DHAVE_WAYLAND=@0@'.format(window_has['wayland'].to_int()),
			'-DHAVE_X11=@0@'.format(window_has['x11'].to_int()),
		],
		dependencies: [live_support, xcb],
	)
	test(
		'xmirror',
		program,
		env: known_leaks_env,
		depends: damage_xmirror,
		suite: 'live',
		timeout: 300,
	)
endif
