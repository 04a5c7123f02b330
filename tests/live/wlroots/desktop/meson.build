if not is_variable('damage_desktop') or not is_variable('compositor_support')
	subdir_done()
endif

desktop_arguments = [
	'-DDAMAGE_DESKTOP="@0@"'.format(damage_desktop.full_path()),
	'-DDESKTOP_SOURCE="@0@"'.format(meson.project_source_root() / 'examples/wlroots'),
]
foreach name : ['command-line', 'windows', 'shell', 'clients']
	program = executable(
		'test-desktop-' + name,
		name + '.c',
		'fixture.c',
		c_args: desktop_arguments,
		include_directories: include_directories('../..'),
		link_with: compositor_support,
		dependencies: compositor_dependencies,
	)
	test('desktop-' + name, program, env: known_leaks_env, depends: damage_desktop, suite: 'live', timeout: 300)
endforeach
