foreach name : ['counters', 'highlight', 'verify']
	unit_tests += {'debug-' + name: files(name + '.c') + test_heap}
endforeach
