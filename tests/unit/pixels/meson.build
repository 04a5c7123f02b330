canvas_sources = files('canvas.c')
raster_sources = files('panes.c', 'replay.c')
move_sources = files('compare_oracle.c', 'move_fixture.c') + canvas_sources
unit_tests += {
	'pixels-arguments': files('arguments.c') + canvas_sources,
	'pixels-average': files('average.c', 'sample_oracle.c') + canvas_sources,
	'pixels-blur': files('blur.c') + canvas_sources,
	'pixels-channels': files('channels.c', 'paint_oracle.c') + canvas_sources,
	'pixels-compare': files('compare_oracle.c', 'compare.c') + canvas_sources,
	'pixels-formats': files('formats.c', 'paint_oracle.c') + canvas_sources,
	'pixels-large': files('large.c') + canvas_sources,
	'pixels-mapped': files('mapped.c', 'sample_oracle.c') + canvas_sources + test_heap,
	'pixels-memory': files('memory.c', 'paint_oracle.c') + canvas_sources + test_heap,
	'pixels-moves-exact': files('moves_exact.c') + move_sources + raster_sources,
	'pixels-moves-found': files('moves_found.c') + move_sources + raster_sources,
	'pixels-overlap': files('overlap.c', 'paint_oracle.c') + canvas_sources,
	'pixels-paint': files('paint.c', 'paint_oracle.c') + canvas_sources,
	'pixels-painter': files('painter.c') + canvas_sources + test_heap,
	'pixels-resample': files('resample.c', 'sample_oracle.c') + canvas_sources,
}

# The library hides these functions, so their test links its objects.
test(
	'pixels-blit-rects',
	executable(
		'test-pixels-blit-rects',
		files('blit_rects.c') + canvas_sources,
		objects: libdamage.extract_all_objects(recursive: true),
		include_directories: private_includes,
		dependencies: test_support,
	),
	suite: 'unit',
	timeout: 300,
)

# The same for the blur.
test(
	'pixels-blur-boxes',
	executable(
		'test-pixels-blur-boxes',
		files('blur_boxes.c') + canvas_sources + test_heap,
		objects: libdamage.extract_all_objects(recursive: true),
		include_directories: private_includes,
		link_args: '-Wl,--wrap=dmg_parallel_bands',
		dependencies: [test_support, thread_pool],
	),
	env: guarded_env,
	suite: 'unit',
	timeout: 300,
)

# The same for the mix.
test(
	'pixels-mix',
	executable(
		'test-pixels-mix',
		files('mix.c', 'mix_oracle.c') + canvas_sources,
		objects: libdamage.extract_all_objects(recursive: true),
		include_directories: private_includes,
		dependencies: test_support,
	),
	suite: 'unit',
	timeout: 300,
)

test(
	'pixels-groups',
	executable(
		'test-pixels-groups',
		files('groups.c', 'mix_oracle.c') + canvas_sources,
		dependencies: [damage, test_support, thread_pool],
	),
	suite: 'unit',
	timeout: 300,
)

blit_fuzz_sources = files('compare_oracle.c', 'paint_oracle.c') + canvas_sources
