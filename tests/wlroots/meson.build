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

# A compositor on the scene, and a client of it.
wlroots_protocols = [dependency('wayland-client', include_type: 'system'), xdg_shell_server]
foreach name : [
	'alpha-modifier-v1',
	'fractional-scale-v1',
	'presentation-time',
	'single-pixel-buffer-v1',
	'viewporter',
	'xdg-shell',
]
	wlroots_protocols += protocols[name]
endforeach
screencopy = []
foreach kind, output : {'client-header': 'screencopy-client-protocol.h', 'private-code': 'screencopy-protocol.c'}
	screencopy += custom_target(
		input: 'screencopy.xml',
		output: output,
		command: [wlroots_scanner, kind, '@INPUT@', '@OUTPUT@'],
	)
endforeach
wlroots_session = declare_dependency(
	link_with: static_library(
		'test-wlroots-session',
		'client.c',
		'server.c',
		screencopy,
		dependencies: [wlroots_test_dependencies, wlroots_protocols],
	),
	sources: screencopy[0],
	dependencies: wlroots_protocols,
)

# For each program, its sources and then its other dependencies.
wlroots_tests = {
	'passes': [files('passes.c'), []],
	'read-back': [files('read-back.c'), []],
	'lifetimes': [files('lifetimes.c') + test_heap, []],
	'scene-nodes': [files('scene-nodes.c') + test_heap, wlroots_session],
	'scene-outputs': [files('scene-outputs.c') + test_heap, wlroots_session],
	'scene-pictures': [files('scene-pictures.c'), wlroots_session],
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
