foreach name : ['cases', 'scrolls', 'sequences']
	unit_tests += {'history-' + name: files(name + '.c') + test_heap}
endforeach

viewer_sources = files('viewer_model.c', 'viewer_ops.c')
unit_tests += {'history-copies': files('../pixels/replay.c', 'copies.c') + viewer_sources}
