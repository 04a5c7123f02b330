executable(
	'damage-bench',
	'accumulator.c',
	'bench.c',
	'blit.c',
	'workloads.c',
	include_directories: test_includes,
	dependencies: [damage, libm],
	build_by_default: get_option('tests').enabled(),
)
