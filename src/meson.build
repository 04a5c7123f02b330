private_includes = include_directories('.')

# Shared by the core and the back ends.
library_settings = {
	'include_directories': [public_includes, private_includes],
	'gnu_symbol_visibility': 'hidden',
	'version': meson.project_version(),
	'soversion': 0,
	'install': true,
}
# Fails the link if a version script lists a symbol that is not defined.
version_link_args = cc.get_supported_link_arguments('-Wl,--no-undefined-version')

core_sources = []
core_headers = files('../include/damage/damage.h')
subdir('base')
subdir('region')
subdir('accumulator')
subdir('history')
subdir('list')
subdir('pixels')
subdir('sprite')
subdir('atlas')
subdir('debug')
subdir('surface')
subdir('scene')

core_args = cc.get_supported_arguments('-fno-semantic-interposition', '-fno-math-errno')
if get_option('optimization') == 'g'
	# Defines __NO_INLINE__ for base/simd.h, as -O0 does.
	core_args += '-fno-inline'
endif
version_script = meson.current_source_dir() / 'damage.map'
libdamage = library(
	'damage',
	core_sources,
	c_args: core_args,
	link_args: version_link_args + ('-Wl,--version-script=' + version_script),
	link_depends: version_script,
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
	variables: {'examplesdir': '${prefix}' / examples_folder},
)

subdir('backend')
