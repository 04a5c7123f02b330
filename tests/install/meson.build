header_compilers = {'c11': cc.cmd_array() + ['-x', 'c', '-std=c11', '-Wstrict-prototypes']}
cxx = find_program('c++', 'clang++', required: false)
if cxx.found()
	header_compilers += {'c++11': [cxx.full_path(), '-x', 'c++', '-std=c++11']}
endif

# A back end's header needs that platform's headers.
unbuilt_headers = []
foreach header, backend : {'wayland.h': damage_wayland, 'xcb.h': damage_xcb, 'egl.h': damage_egl, 'cairo.h': damage_cairo}
	if not backend.found()
		unbuilt_headers += header
	endif
endforeach

header_flags = ['-isystem', pixman.get_variable(pkgconfig: 'includedir') / 'pixman-1']
if damage_cairo.found()
	header_flags += ['-isystem', dependency('cairo').get_variable(pkgconfig: 'includedir') / 'cairo']
endif

foreach language, compiler : header_compilers
	test(
		'headers-' + language,
		find_program('headers.sh'),
		args: [
			meson.project_source_root() / 'include',
			' '.join(unbuilt_headers),
			compiler,
			header_flags,
		],
		suite: 'install',
		timeout: 120,
	)
endforeach

meson_program = find_program('meson', required: false)
if meson_program.found() and is_variable('damage_particles') and program_run_path.startswith('$ORIGIN')
	test(
		'installed-program',
		find_program('program.sh'),
		args: [
			meson_program.full_path(),
			meson.project_build_root(),
			get_option('prefix') / get_option('bindir') / damage_particles.name(),
		],
		depends: damage_particles,
		suite: 'install',
		timeout: 120,
	)
endif
