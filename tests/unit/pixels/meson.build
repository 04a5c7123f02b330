canvas_sources = files('canvas.c')
unit_tests += {
	'pixels-arguments': files('arguments.c') + canvas_sources,
	'pixels-blur': files('blur.c') + canvas_sources,
	'pixels-compare': files('changes.c', 'compare.c') + canvas_sources,
	'pixels-memory': files('memory.c') + canvas_sources + test_heap,
	'pixels-overlap': files('overlap.c', 'work.c') + canvas_sources,
	'pixels-paint': files('paint.c', 'work.c') + canvas_sources,
	'pixels-painter': files('painter.c') + canvas_sources + test_heap,
	'pixels-resample': files('resample.c') + canvas_sources,
}

# The stamps are hidden in the library, so their test is built with the kernels.
test(
	'pixels-stamps',
	executable(
		'test-pixels-stamps',
		files('stamps.c') + canvas_sources + kernel_sources + cpu_sources,
		include_directories: private_includes,
		dependencies: test_support,
	),
	suite: 'unit',
	timeout: 300,
)

blit_fuzz_sources = files('changes.c', 'work.c') + canvas_sources
