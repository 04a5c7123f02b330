foreach name : ['cases', 'scrolls', 'sequences']
	unit_tests += {'history-' + name: files(name + '.c') + test_heap}
endforeach
