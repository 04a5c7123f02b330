# Not a feature option: -Dauto_features=enabled must not demand one exact release of wlroots.
if get_option('wlroots') == 'disabled' or (get_option('wlroots') == 'auto' and get_option('auto_features').disabled())
	subdir_done()
endif

backend_wlroots = dependency('wlroots-0.18', required: get_option('wlroots') == 'enabled', include_type: 'system')
if backend_wlroots.found()
	wlroots_scanner = find_program('wayland-scanner', native: true)
	# wlroots' header for xdg-shell includes this one, and leaves it to its users to generate.
	xdg_shell_header = custom_target(
		input: dependency('wayland-protocols').get_variable(pkgconfig: 'pkgdatadir') / 'stable/xdg-shell/xdg-shell.xml',
		output: 'xdg-shell-protocol.h',
		command: [wlroots_scanner, 'server-header', '@INPUT@', '@OUTPUT@'],
	)
	xdg_shell_server = declare_dependency(sources: xdg_shell_header)
	backends += {'wlroots': {
		'suffix': '-0.18',
		'description': 'A scene and a software renderer for wlroots 0.18',
		'sources': files(
			'commit.c',
			'draw.c',
			'draw_list.c',
			'formats.c',
			'image.c',
			'image_textures.c',
			'output.c',
			'output_painter.c',
			'plan_pass.c',
			'popup.c',
			'presence.c',
			'read_back.c',
			'renderer.c',
			'source.c',
			'surface_tree.c',
			'verifier.c',
			'xdg_node.c',
		),
		'public': backend_wlroots,
		'private': [
			dependency('wayland-server', include_type: 'system'),
			dependency('libdrm', include_type: 'system').partial_dependency(compile_args: true),
			libm,
			xdg_shell_server,
			declare_dependency(compile_args: '-DWLR_USE_UNSTABLE'),
		],
	}}
endif
