if not with_tools or not damage_wlroots.found()
	subdir_done()
endif

# The launcher finds the preload, and the preload its module, relative to their own files.
module_folder = get_option('libdir') / 'damage'
module_settings = {
	'name_prefix': '',
	'gnu_symbol_visibility': 'hidden',
	'install': true,
	'install_dir': module_folder,
}

wlroots_ring = declare_dependency(
	sources: files('ring.c'),
	include_directories: include_directories('.'),
	compile_args: '-DWLR_USE_UNSTABLE',
	dependencies: [
		damage,
		dependency('wlroots-0.18', include_type: 'system'),
		dependency('wayland-server', include_type: 'system'),
	],
)

wlroots_modules = [
	# It is loaded into any program, so it links libc alone.
	shared_module(
		'wlroots-preload',
		'environment.c',
		'loaded.c',
		'preload.c',
		dependencies: cc.find_library('dl', required: false),
		override_options: 'b_sanitize=none',
		kwargs: module_settings,
	),
	shared_module(
		'wlroots-0.18',
		'module.c',
		dependencies: [damage_wlroots, wlroots_ring],
		install_rpath: program_run_path == '' ? '' : '$ORIGIN/..',
		kwargs: module_settings,
	),
]

damage_wlroots_launcher = executable(
	'damage-wlroots',
	'main.c',
	c_args: '-DMODULE_FOLDER="@0@"'.format(
		(get_option('bindir') == 'bin' ? '..' : get_option('prefix')) / module_folder,
	),
	link_depends: wlroots_modules,
	dependencies: [damage, cli],
	install: true,
	install_rpath: program_run_path,
)
