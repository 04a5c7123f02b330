executable(
	'damage-bench',
	'bench.c',
	'workloads.c',
	include_directories: test_includes,
	dependencies: [damage, libm],
	build_by_default: get_option('tests').enabled(),
)
