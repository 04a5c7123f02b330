# Not a feature option: -Dauto_features=enabled must not demand one exact release of wlroots.
if get_option('wlroots') == 'disabled' or (get_option('wlroots') == 'auto' and get_option('auto_features').disabled())
	subdir_done()
endif

backend_wlroots = dependency('wlroots-0.18', required: get_option('wlroots') == 'enabled', include_type: 'system')
if backend_wlroots.found()
	backends += {'wlroots': {
		'suffix': '-0.18',
		'description': 'A software renderer for wlroots 0.18',
		'sources': files('draw.c', 'draw_list.c', 'formats.c', 'image.c', 'read_back.c', 'wlroots-0.18.c'),
		'public': backend_wlroots,
		'private': [
			dependency('wayland-server', include_type: 'system'),
			dependency('libdrm', include_type: 'system').partial_dependency(compile_args: true),
			libm,
		],
	}}
endif
