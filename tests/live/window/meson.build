if not with_examples or not tools_common.found()
	subdir_done()
endif

foreach name : ['flags', 'headless']
	program = executable('test-window-' + name, name + '.c', dependencies: [test_support, tools_common])
	test('window-' + name, program, suite: 'unit')
endforeach

if window_has['wayland'] and window_has['x11']
	probe = executable('window-probe', 'probe.c', dependencies: tools_common)
	test(
		'window-servers',
		executable('test-window-servers', 'servers.c', dependencies: live_support),
		env: known_leaks_env + {'PROBE': probe.full_path()},
		depends: probe,
		suite: 'live',
		timeout: 600,
	)
endif
