executable(
	'damage-bench',
	'accumulator.c',
	'bench.c',
	'blit.c',
	'particles.c',
	'swarm.c',
	'workloads.c',
	c_args: cc.has_function('mallinfo2') ? ['-DHAVE_MALLINFO2'] : [],
	include_directories: test_includes,
	dependencies: [damage, libm],
	build_by_default: get_option('tests').enabled(),
)
