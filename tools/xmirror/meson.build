if not tools_common.found() or not damage_xcb.found()
	subdir_done()
endif

damage_xmirror = executable(
	'damage-xmirror',
	'main.c',
	'mirror.c',
	'options.c',
	dependencies: [tools_common, damage_xcb],
	install: true,
	install_rpath: program_run_path,
)
