if 'sprites' in get_variable('guide_programs', {})
	test(
		'example-sprites',
		executable(
			'test-example-sprites',
			'sprites.c',
			c_args: [
				'-DSPRITES="@0@"'.format(guide_programs['sprites'].full_path()),
				'-DPNG_FOLDER="@0@"'.format(meson.current_source_dir() / 'png'),
			],
			dependencies: live_support,
		),
		depends: guide_programs['sprites'],
		suite: 'live',
	)
endif

if is_variable('example_wayland') and is_variable('example_x11') and is_variable('damage_compositor')
	test(
		'example-windows',
		executable(
			'test-example-windows',
			'windows.c',
			c_args: [
				'-DEXAMPLE_WAYLAND="@0@"'.format(example_wayland.full_path()),
				'-DEXAMPLE_X11="@0@"'.format(example_x11.full_path()),
				'-DDAMAGE_COMPOSITOR="@0@"'.format(damage_compositor.full_path()),
			],
			dependencies: [live_support, live_libraries],
		),
		depends: [example_wayland, example_x11, damage_compositor],
		suite: 'live',
		timeout: 300,
	)
endif
