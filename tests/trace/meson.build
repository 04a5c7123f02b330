# Each entry becomes one program, which finds the recorded traces in TEST_DATA.
trace_tests = {}

foreach part : ['logs', 'real', 'recovery', 'rects', 'wayland-rs']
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

# The program's tests run it with the live tests' helpers.
if is_variable('live_support')
	command_tests = {
		'commands': 'unit',
		'commands-intricate': 'unit',
		'commands-live': 'live',
		'commands-logs': 'unit',
	}
	if backend_cairo.found()
		command_tests += {'commands-heatmap': 'unit'}
	endif
	foreach name, suite : command_tests
		program = executable(
			'test-trace-' + name,
			name + '.c',
			c_args: [
				'-DDAMAGE_TRACE="@0@"'.format(damage_trace.full_path()),
				'-DTEST_DATA="@0@"'.format(meson.project_source_root() / 'tests/data'),
			],
			dependencies: live_support,
		)
		test(
			'trace-' + name,
			program,
			env: known_leaks_env,
			depends: damage_trace,
			suite: suite,
			timeout: 300,
		)
	endforeach
endif
