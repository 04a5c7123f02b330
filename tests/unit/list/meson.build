list_fixture_sources = files('fixture.c', 'model.c', 'rasterizer.c')
list_random_sources = files('random_mesh.c', 'random_ops.c') + list_fixture_sources
unit_tests += {
	'list-cases': files('cases.c') + list_fixture_sources,
	'list-fills': files('fills.c'),
	'list-limits': files('limits.c') + list_fixture_sources,
	'list-meshes': files('meshes.c') + list_fixture_sources,
	'list-sequences': files('sequences.c') + list_random_sources,
}
