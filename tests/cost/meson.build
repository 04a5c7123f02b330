# These tests bound the library's work in steps and bytes. They link their own build of the core,
# in which the compiler counts basic blocks. Sanitizers would add blocks, so it has none.
uncounted_args = ['-fno-sanitize=address,undefined,thread', '-U_FORTIFY_SOURCE']
metered_core = static_library(
	'damage-metered',
	core_sources,
	c_args: core_args + uncounted_args + ['-O2', '-fsanitize-coverage=trace-pc']
	+ cc.get_supported_arguments('-fno-sanitize-coverage=trace-cmp'),
	include_directories: [public_includes, private_includes],
	dependencies: [pixman, libm],
	build_by_default: false,
)
meter_link_args = []
foreach name : ['__sanitizer_cov_trace_pc', 'memcpy', 'memmove', 'memset', 'memcmp', 'pixman_image_composite32']
	meter_link_args += '-Wl,--wrap=' + name
endforeach
damage_metered = declare_dependency(
	link_with: metered_core,
	link_whole: static_library(
		'test-meter',
		'meter.c',
		c_args: uncounted_args + cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link'),
		include_directories: public_includes,
		dependencies: pixman,
		build_by_default: false,
	),
	link_args: meter_link_args,
	include_directories: [public_includes, private_includes, test_includes],
	dependencies: [pixman, libm],
)

# For each program, its sources.
cost_tests = {}

cost_tests += {'meter': files('calibration.c')}
cost_tests += {'accumulator': files('accumulator.c', '../support/bitmap.c')}
cost_tests += {'region': files('region.c')}
cost_tests += {'layer': files('layer.c')}
cost_tests += {'list': files('list.c', 'list_cases.c')}
cost_tests += {'moves': files('moves.c', '../support/bitmap.c') + raster_sources}
cost_tests += {'pixels': files('pixels.c')}
cost_tests += {'scene': files('scene.c', 'scene_cases.c', 'scene_fixture.c')}
cost_tests += {'scene-effects': files('scene_effects.c', 'scene_fixture.c')}
cost_tests += {'surface': files('surface.c')}

foreach name, sources : cost_tests
	program = executable(
		'test-cost-' + name,
		sources + test_heap + files('../support/main.c'),
		dependencies: [damage_metered, check],
	)
	test('cost-' + name, program, suite: 'cost', timeout: 300)
endforeach
