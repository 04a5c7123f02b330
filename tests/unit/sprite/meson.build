stage_sources = files('actors.c', 'cast.c', 'chance.c', 'follower.c', 'oracle.c', 'stage.c')

# The GL painter's tests use the stage too.
sprite_stage = declare_dependency(
	link_with: static_library(
		'test-stage',
		stage_sources,
		dependencies: test_support,
	),
	dependencies: test_support,
)

foreach name : ['cases', 'sequences', 'pose-cases', 'pose-sequences', 'reader', 'sampling']
	sources = files(name + '.c') + (name == 'sampling' ? canvas_sources : test_heap)
	program = executable('test-sprite-' + name, sources, dependencies: sprite_stage)
	test('sprite-' + name, program, suite: 'unit', timeout: 300)
endforeach

sprite_fuzz_sources = stage_sources
