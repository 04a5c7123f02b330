if not is_variable('damage_toolkit')
	subdir_done()
endif

toolkit_font_leaks = meson.current_source_dir() / '../window/leaks.supp'
foreach name : ['headless'] + (window_has['x11'] and window_has['wayland'] ? ['servers'] : [])
	test(
		'toolkit-' + name,
		executable(
			'test-toolkit-' + name,
			name + '.c',
			c_args: '-DDAMAGE_TOOLKIT="@0@"'.format(damage_toolkit.full_path()),
			dependencies: [live_support, toolkit_widgets],
		),
		env: {'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(toolkit_font_leaks)},
		depends: damage_toolkit,
		suite: 'live',
		timeout: 300,
	)
endforeach
