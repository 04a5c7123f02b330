# Each entry becomes one program, which finds the recorded traces in TEST_DATA.
trace_tests = {}

foreach part : ['logs', 'real', 'rects']
	trace_tests += {'reader-' + part: files('reader-' + part + '.c', 'reader-transcript.c')}
endforeach

foreach name, sources : trace_tests
	program = executable(
		'test-trace-' + name,
		sources,
		c_args: '-DTEST_DATA="@0@"'.format(meson.project_source_root() / 'tests/data'),
		dependencies: [test_support, trace_reader],
	)
	test('trace-' + name, program, suite: 'unit', timeout: 300)
endforeach
