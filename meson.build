project(
	'libdamage',
	'c',
	version: '0.1.0',
	license: 'MIT',
	meson_version: '>= 0.61',
	default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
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
# Damage and pixels must not depend on whether the compiler fuses a multiplication and a sum.
add_project_arguments(cc.get_supported_arguments('-ffp-contract=off'), language: 'c')
if host_machine.cpu_family() == 'x86'
	# The x87 unit rounds a value only when it is stored, and alters some bit patterns that it moves.
	add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

pixman = dependency('pixman-1', version: '>= 0.40', include_type: 'system')
libm = cc.find_library('m', required: false)
public_includes = include_directories('include')

# A subproject gives only its libraries, unless more is asked for.
with_tools = get_option('tools').disable_auto_if(meson.is_subproject()).allowed()
with_examples = get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
with_tests = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()

subdir('src')
if with_examples or with_tests
	subdir('protocols')
endif
# The examples and the tests use parts of the tools.
if with_tools or with_examples or with_tests
	subdir('tools')
endif
if with_examples
	subdir('examples')
endif
subdir('docs')
if with_tests
	subdir('tests')
endif
