# damage-check's script reader. It needs no server, so it is tested even where that is not built.
keysyms = dependency('xkbcommon', required: false, include_type: 'system')
if not keysyms.found() or not is_variable('cli')
	subdir_done()
endif

script_reader = declare_dependency(
	link_with: static_library(
		'script-reader',
		'../../tools/compositor/check/script.c',
		dependencies: [cli, keysyms],
	),
	include_directories: include_directories('../../tools/compositor/check'),
	dependencies: [cli, keysyms],
)

test(
	'script-reader',
	executable('test-script-reader', 'reader.c', dependencies: [test_support, script_reader]),
	suite: 'unit',
)
