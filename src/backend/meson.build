# Placeholders, replaced below for each back end that is built.
damage_wayland = dependency('', required: false)
damage_xcb = dependency('', required: false)
damage_egl = dependency('', required: false)
damage_cairo = dependency('', required: false)
damage_wlroots = dependency('', required: false)

wayland_client = dependency('wayland-client', required: get_option('wayland'), include_type: 'system')
xcb = dependency('xcb', required: get_option('xcb'), include_type: 'system')
xcb_shm = dependency('xcb-shm', version: '>= 1.10', required: get_option('xcb'), include_type: 'system')
xcb_damage = dependency('xcb-damage', required: get_option('xcb'), include_type: 'system')
xcb_xfixes = dependency('xcb-xfixes', required: get_option('xcb'), include_type: 'system')

backends = {}
if wayland_client.found()
	backends += {'wayland': {
		'description': 'Presents libdamage frames on a Wayland surface',
		'sources': files('swapchain.c', 'wayland/presenter.c'),
		'public': wayland_client,
		'private': [],
	}}
endif
if xcb.found() and xcb_shm.found() and xcb_damage.found() and xcb_xfixes.found()
	backends += {'xcb': {
		'description': 'Presents libdamage frames in an X11 window, and follows the damage of others',
		'sources': files(
			'swapchain.c',
			'xcb/ancestry.c',
			'xcb/grabber.c',
			'xcb/presenter.c',
			'xcb/selection.c',
			'xcb/server.c',
			'xcb/source.c',
			'xcb/transport.c',
			'xcb/visual.c',
		),
		'public': xcb,
		'private': [xcb_shm, xcb_damage, xcb_xfixes],
	}}
endif

subdir('cairo')
subdir('egl')
subdir('wlroots')

foreach name, backend : backends
	module = 'damage-' + name + backend.get('suffix', '')
	version_script = meson.current_source_dir() / name / module + '.map'
	backend_library = library(
		module,
		backend['sources'],
		link_args: version_link_args + ('-Wl,--version-script=' + version_script),
		link_depends: version_script,
		dependencies: [damage, backend['public'], backend['private']],
		kwargs: library_settings,
	)
	libraries += backend_library
	backend_dependency = declare_dependency(
		link_with: backend_library,
		dependencies: [damage, backend['public']],
	)
	set_variable('damage_' + name, backend_dependency)
	meson.override_dependency(module, backend_dependency)
	install_headers('../../include/damage' / name + '.h', subdir: 'damage')
	pkgconfig.generate(
		backend_library,
		description: backend['description'],
		requires: [libdamage, backend['public'].name()],
	)
endforeach
