foreach name : ['cases', 'errors', 'limits', 'queue', 'subsurfaces']
	unit_tests += {'surface-' + name: files(name + '.c', 'probe.c') + test_heap}
endforeach
surface_fixture = files('compare.c', 'fixture.c', 'model.c', 'model_geometry.c') + test_heap
unit_tests += {'surface-sequences': files('sequences.c') + surface_fixture}

surface_fuzz_sources = surface_fixture
