foreach name : ['algebra', 'mapping-cases', 'mapping-pixels']
	unit_tests += {'region-' + name: files(name + '.c') + test_heap}
endforeach
