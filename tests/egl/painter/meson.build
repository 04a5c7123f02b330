libdl = cc.find_library('dl', required: false)
gl_fixture = static_library(
	'test-gl-fixture',
	'gl_fixture.c',
	dependencies: [sprite_fixture, damage_egl, gles],
)
foreach name : ['batching', 'limits', 'pictures']
	test(
		'egl-painter-' + name,
		executable(
			'test-egl-painter-' + name,
			name + '.c',
			link_with: gl_fixture,
			dependencies: [sprite_fixture, damage_egl, gles, libdl],
		),
		suite: 'egl',
		timeout: 300,
	)
endforeach
