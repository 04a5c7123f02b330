sprite_fixture_sources = files('layer_fixture.c', 'oracle.c', 'pose_model.c', 'random_ops.c', 'reader_model.c')

# The GL painter's tests use the fixture too.
sprite_fixture = declare_dependency(
	link_with: static_library(
		'test-sprite-fixture',
		sprite_fixture_sources,
		dependencies: test_support,
	),
	dependencies: test_support,
)

foreach name : ['cases', 'sequences', 'pose-cases', 'pose-sequences', 'reader', 'sampling', 'memory', 'formats']
	sources = files(name + '.c') + (name == 'sampling' ? canvas_sources : test_heap)
	program = executable('test-sprite-' + name, sources, dependencies: sprite_fixture)
	test('sprite-' + name, program, suite: 'unit', timeout: 300)
endforeach

sprite_fuzz_sources = sprite_fixture_sources
