presenter_tests = {}
if damage_wayland.found() and protocols['xdg-shell'].found()
	presenter_tests += {'wayland': [damage_wayland, protocols['xdg-shell']]}
endif
if damage_xcb.found()
	presenter_tests += {'xcb': [damage_xcb, xcb_shm]}
endif

presenter_clients = {}
foreach name, dependencies : presenter_tests
	client = declare_dependency(
		sources: files('client.c', name + '_client.c'),
		include_directories: include_directories('.'),
		dependencies: [live_support, dependencies],
	)
	presenter_clients += {name: client}
	program = executable('test-presenter-' + name, 'common.c', name + '.c', dependencies: client)
	test('presenter-' + name, program, suite: 'live', timeout: 600)
endforeach
