foreach name : ['counters', 'highlight', 'recorder', 'verify']
	unit_tests += {'debug-' + name: files(name + '.c') + test_heap}
endforeach
