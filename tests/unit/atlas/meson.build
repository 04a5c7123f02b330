atlas_fixture_sources = files('fixture.c')
unit_tests += {
	'atlas-cases': files('cases.c') + atlas_fixture_sources,
	'atlas-limits': files('limits.c') + atlas_fixture_sources + test_heap,
	'atlas-sequences': files('sequences.c', 'random_ops.c') + atlas_fixture_sources,
}

atlas_fuzz_sources = files('random_ops.c') + atlas_fixture_sources
