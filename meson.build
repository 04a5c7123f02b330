project(
	'libdamage',
	'c',
	version: '0.2.0',
	license: 'MIT',
	meson_version: '>= 0.61',
	default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

base_header = import('fs').read('include/damage/base.h')
foreach part, index : {'MAJOR': 0, 'MINOR': 1, 'PATCH': 2}
	define = '#define DMG_VERSION_@0@ @1@'.format(part, meson.project_version().split('.')[index])
	assert(base_header.contains(define + '\n'), 'include/damage/base.h must have ' + define)
endforeach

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
# Damage and pixels must not depend on whether the compiler uses fused multiply-add.
add_project_arguments(cc.get_supported_arguments('-ffp-contract=off'), language: 'c')
if host_machine.cpu_family() == 'x86'
	# x87 keeps excess precision until a store, and changes signalling NaNs that it only copies.
	add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

pixman = dependency('pixman-1', version: '>= 0.40', include_type: 'system')
libm = cc.find_library('m', required: false)
public_includes = include_directories('include')
examples_folder = get_option('datadir') / 'libdamage' / 'examples'

# As a subproject, build only the libraries by default.
with_tools = get_option('tools').disable_auto_if(meson.is_subproject()).allowed()
with_examples = get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
with_tests = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()

# Replaced in examples/imgui if ImGui, EGL and a C++ compiler are there.
imgui_adapter = dependency('', required: false)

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
