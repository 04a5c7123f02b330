fault_injection = static_library('test-fault-injection', 'fault_injection.c', dependencies: test_support)
animation = static_library('test-animation', 'animation.c', dependencies: damage)

# For each program, its sources and then its dependencies.
fault_tests = {
	'endurance': [files('endurance.c') + test_heap, []],
	'memory-damage': [files('memory-damage.c') + test_heap, []],
	'memory-effects': [files('memory-effects.c') + test_heap, []],
	'memory-list': [files('memory-list.c') + list_random_sources + test_heap, []],
	'memory-moves': [files('memory-moves.c') + move_sources + raster_sources + viewer_sources + test_heap, []],
	'memory-pictures': [files('memory-pictures.c') + test_heap, []],
	'memory-trace': [files('memory-trace.c') + test_heap, trace_reader],
	'threads': [files('threads.c'), dependency('threads')],
	'threads-layer': [files('threads-layer.c'), dependency('threads')],
	'threads-scene': [files('threads-scene.c') + scene_desktop, thread_pool],
	'worst': [files('shapes.c', 'worst.c') + test_heap, []],
}
if damage_cairo.found()
	fault_tests += {'memory-cairo': [files('memory-cairo.c') + test_heap, damage_cairo]}
endif

foreach name, parts : fault_tests
	program = executable(
		'test-faults-' + name,
		parts[0],
		c_args: '-DTEST_DATA="@0@"'.format(meson.project_source_root() / 'tests/data'),
		link_with: [fault_injection, animation],
		dependencies: [test_support, parts[1]],
	)
	test('faults-' + name, program, suite: 'faults', timeout: 300)
endforeach
