presenter_tests = {}
if damage_wayland.found() and protocols['xdg-shell'].found()
	presenter_tests += {'wayland': [damage_wayland, protocols['xdg-shell']]}
endif
if damage_xcb.found()
	presenter_tests += {'xcb': [damage_xcb, xcb_shm]}
endif

foreach name, dependencies : presenter_tests
	program = executable(
		'test-presenter-' + name,
		files('client.c', 'common.c', name + '_client.c', name + '.c'),
		dependencies: [live_support, dependencies],
	)
	test('presenter-' + name, program, suite: 'live', timeout: 600)
endforeach
