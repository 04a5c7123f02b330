if not damage_cairo.found()
	subdir_done()
endif

foreach name : ['geometry', 'frames']
	program = executable('test-cairo-' + name, name + '.c', 'fixture.c', dependencies: [test_support, damage_cairo])
	test('cairo-' + name, program, suite: 'unit', timeout: 300)
endforeach
