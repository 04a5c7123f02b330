private_includes = include_directories('.')
version_script = meson.current_source_dir() / 'damage.map'

# What the core and every back end are built with.
library_settings = {
	'include_directories': [public_includes, private_includes],
	'gnu_symbol_visibility': 'hidden',
	'link_args': ['-Wl,--version-script=' + version_script],
	'link_depends': version_script,
	'version': meson.project_version(),
	'install': true,
}

core_sources = []
core_headers = files('../include/damage/damage.h')
subdir('base')
subdir('region')
subdir('accumulator')
subdir('history')
subdir('pixels')
subdir('sprite')
subdir('atlas')
subdir('debug')
subdir('surface')
subdir('scene')

libdamage = library(
	'damage',
	core_sources,
	c_args: ['-DDMG_VERSION="@0@"'.format(meson.project_version())]
		+ cc.get_supported_arguments('-fno-semantic-interposition', '-fno-math-errno'),
	dependencies: [pixman, libm],
	kwargs: library_settings,
)
libraries = [libdamage]
damage = declare_dependency(
	link_with: libdamage,
	include_directories: public_includes,
	dependencies: pixman,
)
meson.override_dependency('damage', damage)
install_headers(core_headers, subdir: 'damage')
pkgconfig.generate(
	libdamage,
	description: 'Finds what changed on screen and repaints only that',
	requires: 'pixman-1',
)

subdir('backend')
