if not imgui_adapter.found()
	subdir_done()
endif

pictures = files('pictures.cpp', 'program.cpp', 'screen.cpp')
imgui_tests = {
	'cost': {'sources': files('cost.cpp', 'program.cpp') + test_heap, 'args': []},
	'pictures': {'sources': pictures, 'args': []},
}
# 32-bit indices need the back end compiled again. Debian ships its source as documentation.
stock_backend = '/usr/share/doc/libimgui-dev/examples/backends/imgui_impl_opengl3.cpp'
if import('fs').is_file(stock_backend)
	wide_args = ['-DImDrawIdx=unsigned', '-DIMGUI_IMPL_OPENGL_ES3']
	imgui_tests += {'wide-indices': {
		'sources': pictures + imgui_adapter_source,
		'args': wide_args,
		'link_with': static_library(
			'imgui-wide-backend',
			stock_backend,
			cpp_args: wide_args + '-w',
			dependencies: [imgui, gles],
		),
	}}
endif

foreach name, parts : imgui_tests
	program = executable(
		'test-imgui-' + name,
		parts['sources'],
		cpp_args: cpp_args + parts['args'],
		link_with: parts.get('link_with', []),
		dependencies: [test_support, imgui_adapter],
	)
	test('imgui-' + name, program, suite: 'egl', timeout: 300)
endforeach
