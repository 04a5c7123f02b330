project(
	'libdamage',
	'c',
	version: '0.1.0',
	license: 'MIT',
	meson_version: '>= 0.61',
	default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(
	cc.get_supported_arguments(
		'-Wconversion',
		'-Wshadow',
		'-Wmissing-prototypes',
		'-Wstrict-prototypes',
		'-Wundef',
		'-Wvla',
	),
	language: 'c',
)

pixman = dependency('pixman-1', version: '>= 0.40', include_type: 'system')
libm = cc.find_library('m', required: false)
public_includes = include_directories('include')

subdir('src')
subdir('protocols')
subdir('examples')
subdir('tests')
