foreach name : ['cases', 'sequences']
	unit_tests += {'sprite-' + name: files(name + '.c', 'stage.c') + test_heap}
endforeach
