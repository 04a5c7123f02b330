if not damage_wlroots.found()
	subdir_done()
endif

wlroots_test_dependencies = [
	test_support,
	damage_wlroots,
	dependency('wayland-server', include_type: 'system'),
	dependency('libdrm', include_type: 'system').partial_dependency(compile_args: true),
]
wlroots_fixture = static_library('test-wlroots-fixture', 'fixture.c', dependencies: wlroots_test_dependencies)

# For each program, its sources and then its other dependencies.
wlroots_tests = {
	'passes': [files('passes.c'), []],
	'read-back': [files('read-back.c'), []],
	'lifetimes': [files('lifetimes.c') + test_heap, []],
	'shm': [files('shm.c'), dependency('wayland-client', include_type: 'system')],
}
foreach name, parts : wlroots_tests
	program = executable(
		'test-wlroots-' + name,
		parts[0],
		link_with: wlroots_fixture,
		dependencies: [wlroots_test_dependencies, parts[1]],
	)
	test('wlroots-' + name, program, suite: 'unit', timeout: 300)
endforeach
