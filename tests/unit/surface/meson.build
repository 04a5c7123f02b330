foreach name : ['cases', 'errors', 'limits', 'subsurfaces']
	unit_tests += {'surface-' + name: files(name + '.c', 'probe.c') + test_heap}
endforeach
unit_tests += {'surface-sequences': files('model.c', 'probe.c', 'sequences.c') + test_heap}
