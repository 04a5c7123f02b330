swapper_tests = {
	'swapper': files('mock_egl.c', 'swapper.c'),
	'upload': files('upload.c'),
}
foreach name, sources : swapper_tests
	program = executable(
		'test-egl-' + name,
		sources + test_heap,
		dependencies: [test_support, damage_egl, gles, cc.find_library('dl', required: false)],
	)
	test('egl-' + name, program, suite: 'egl', timeout: 300)
endforeach
