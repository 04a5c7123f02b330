foreach name : ['cases', 'errors', 'limits', 'subsurfaces']
	unit_tests += {'surface-' + name: files(name + '.c', 'probe.c') + test_heap}
endforeach
surface_world = files('model.c', 'probe.c', 'world.c') + test_heap
unit_tests += {'surface-sequences': files('sequences.c') + surface_world}

surface_fuzz_sources = surface_world
