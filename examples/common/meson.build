example_common = dependency('', required: false)

cairo = dependency('cairo', required: get_option('examples'), include_type: 'system')
xkbcommon = dependency('xkbcommon', required: get_option('examples'), include_type: 'system')
if not cairo.found() or not xkbcommon.found()
	subdir_done()
endif

common_sources = files('cli.c', 'headless.c', 'process.c', 'snapshot.c', 'wait.c', 'window.c')
common_dependencies = [damage, cairo, xkbcommon, libm]

example_common = declare_dependency(
	link_with: static_library('example-common', common_sources, c_args: ['-DHAVE_WAYLAND=0', '-DHAVE_X11=0'], dependencies: common_dependencies),
	include_directories: include_directories('.'),
	dependencies: common_dependencies,
)
