libdl = cc.find_library('dl', required: false)
gl_fixture = static_library(
	'test-gl-fixture',
	'gl_fixture.c',
	dependencies: [sprite_fixture, damage_egl, gles],
)
# For each program, its other sources.
painter_tests = {
	'batching': [],
	'contexts': ['gl_spy.c'],
	'limits': [],
	'pictures': [],
	'uploads': ['gl_spy.c'],
}
# It tells the back end's allocations from Mesa's by the library that calls.
if get_option('default_library') != 'static' and cc.has_function('__libc_realloc')
	painter_tests += {'memory': ['gl_spy.c']}
endif
foreach name, sources : painter_tests
	test(
		'egl-painter-' + name,
		executable(
			'test-egl-painter-' + name,
			[name + '.c'] + sources,
			link_with: gl_fixture,
			dependencies: [sprite_fixture, damage_egl, gles, libdl],
		),
		suite: 'egl',
		timeout: 300,
	)
endforeach
