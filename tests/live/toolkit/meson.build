if not is_variable('damage_toolkit')
	subdir_done()
endif

foreach name : ['headless'] + (window_has['x11'] and window_has['wayland'] ? ['servers'] : [])
	test(
		'toolkit-' + name,
		executable(
			'test-toolkit-' + name,
			name + '.c',
			c_args: '-DDAMAGE_TOOLKIT="@0@"'.format(damage_toolkit.full_path()),
			dependencies: [live_support, toolkit_widgets],
		),
		env: known_leaks_env,
		depends: damage_toolkit,
		suite: 'live',
		timeout: 300,
	)
endforeach
