if not is_variable('damage_imgui')
	subdir_done()
endif

foreach name : ['headless'] + (window_has['x11'] and window_has['wayland'] ? ['servers'] : [])
	test(
		'imgui-' + name,
		executable(
			'test-imgui-' + name,
			name + '.c',
			c_args: '-DDAMAGE_IMGUI="@0@"'.format(damage_imgui.full_path()),
			dependencies: live_support,
		),
		env: known_leaks_env,
		depends: damage_imgui,
		suite: 'live',
		# It is long and mostly waits, so it must not start last.
		priority: name == 'servers' ? 1 : 0,
		timeout: 300,
	)
endforeach

if is_variable('guide_imgui')
	test(
		'imgui-guide',
		executable(
			'test-imgui-guide',
			'guide.c',
			c_args: '-DIMGUI_SDL="@0@"'.format(guide_imgui.full_path()),
			dependencies: live_support,
		),
		# SDL unloads Mesa's driver, whose globals LeakSanitizer then reports.
		env: {'LSAN_OPTIONS': 'detect_leaks=0'},
		depends: guide_imgui,
		suite: 'live',
		timeout: 300,
	)
	# libdecor's title bar changes only with a swap, which an idle frame does not make.
	if is_variable('damage_check')
		test(
			'imgui-guide-title-bar',
			damage_check,
			args: ['--timeout', '60', '--', guide_imgui],
			env: {'LSAN_OPTIONS': 'detect_leaks=0'},
			suite: 'live',
			timeout: 300,
		)
	endif
endif
