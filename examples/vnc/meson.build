# Many systems lack libvncserver, so -Dauto_features=enabled does not demand it.
vncserver = dependency('', required: false)
if get_option('vnc') != 'disabled'
	vncserver = dependency(
		'libvncserver',
		version: '>= 0.9.14',
		required: get_option('vnc') == 'enabled',
		include_type: 'system',
	)
	assert(damage_xcb.found() or get_option('vnc') == 'auto', 'damage-vnc needs the option xcb')
endif
if not vncserver.found() or not damage_xcb.found()
	subdir_done()
endif

damage_vnc = executable(
	'damage-vnc',
	'capture.c',
	'main.c',
	'options.c',
	'update.c',
	'viewer.c',
	dependencies: [cli, process, damage_xcb, vncserver, dependency('threads')],
	install: true,
	install_rpath: program_run_path,
)
