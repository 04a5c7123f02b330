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
		depends: no_target,
		suite: 'install',
		timeout: 120,
	)
endforeach

if meson.is_cross_build() or meson.is_subproject()
	subdir_done()
endif

installed_programs = []
foreach manual : manual_pages
	installed_programs += manual['program']
endforeach
installed_targets = installed_programs
modules = []
foreach library : libraries
	modules += library.name()
	installed_targets += library
	if get_option('default_library') == 'both'
		installed_targets += library.get_static_lib()
	endif
endforeach

installed_tests = {}
if get_option('default_library') != 'static'
	installed_tests += {'shared': [], 'cmake': [], 'cxx': []}
endif
if get_option('default_library') != 'static' and damage_cairo.found() and is_variable('example_wayland') and is_variable('example_x11')
	installed_tests += {'guides': []}
endif
if get_option('default_library') != 'shared'
	installed_tests += {'static': []}
endif
if is_variable('damage_particles') and program_run_path.startswith('$ORIGIN')
	program_names = []
	foreach program : installed_programs
		program_names += program.name()
	endforeach
	installed_tests += {'programs': program_names}
endif

sanitizer_flags = get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')]
package_env = {
	'PACKAGE_SOURCE': meson.project_source_root(),
	'PACKAGE_BUILD': meson.project_build_root(),
	'PACKAGE_VERSION': meson.project_version(),
	'PACKAGE_PREFIX': get_option('prefix'),
	'PACKAGE_LIBDIR': get_option('prefix') / get_option('libdir'),
	'PACKAGE_MODULES': ' '.join(modules),
	'PACKAGE_CC': ' '.join(cc.cmd_array() + sanitizer_flags),
	'PACKAGE_FLAGS': ' '.join(sanitizer_flags),
}

# The suite `package` is run by ./dev test-package, and not by ./dev test. ./dev test-latest repeats
# those that are not in the suite `once`, for the parts that need wlroots.
foreach name, arguments : installed_tests
	test(
		'installed-' + name,
		find_program('installed.sh'),
		args: [name, arguments],
		env: package_env,
		depends: installed_targets,
		suite: name in ['shared', 'static', 'guides', 'programs'] ? 'package' : ['package', 'once'],
		timeout: 300,
	)
endforeach
foreach name : ['archive', 'subproject']
	test(
		'source-' + name,
		find_program('source.sh'),
		args: name,
		env: package_env,
		depends: no_target,
		suite: ['package', 'once'],
		timeout: 600,
	)
endforeach
test(
	'abi-guards',
	find_program('abi.sh'),
	env: package_env,
	depends: no_target,
	suite: ['package', 'once'],
	timeout: 300,
)
