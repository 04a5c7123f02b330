if sway_programs.length() == 0
	subdir_done()
endif

test(
	'wlroots-ring',
	executable('test-wlroots-ring', 'ring.c', dependencies: [test_support, wlroots_ring]),
	suite: 'live',
	timeout: 300,
)

# A sanitized module cannot be opened by a compositor that is not.
if get_option('b_sanitize') != 'none'
	subdir_done()
endif

# The probe, linked in each of the ways that the preload tells apart.
real_wlroots = [
	dependency('wlroots-0.18', include_type: 'system'),
	dependency('wayland-server', include_type: 'system'),
	pixman,
]
unstable = '-DWLR_USE_UNSTABLE'
other_wlroots = shared_library('wlroots-0.99', 'other_version.c')
gpu_renderer = shared_library('gpu-renderer', 'gpu_renderer.c', c_args: unstable, dependencies: real_wlroots)
probes = [
	executable('probe', 'probe.c', c_args: unstable, dependencies: real_wlroots),
	executable('probe-accessor', 'probe.c', c_args: [unstable, '-DUSES_ACCESSOR'], dependencies: real_wlroots),
	executable('probe-gpu', 'probe.c', c_args: unstable, link_with: gpu_renderer, dependencies: real_wlroots),
	executable('probe-other', 'other_probe.c', link_with: other_wlroots),
	shared_module('probe-plugin', 'probe.c', c_args: unstable, name_prefix: '', dependencies: real_wlroots),
	executable('probe-host', 'plugin_host.c', dependencies: cc.find_library('dl', required: false)),
]

xcb_xfixes = dependency('xcb-xfixes', required: get_option('tests'), include_type: 'system')
foreach name, needs : {'launcher': [], 'pictures': [], 'nested': [xcb_xfixes, xcb]}
	if needs.length() > 0 and not xcb_xfixes.found()
		continue
	endif
	program = executable(
		'test-wlroots-' + name,
		name + '.c',
		'fixture.c',
		c_args: [
			'-DDAMAGE_WLROOTS="@0@"'.format(damage_wlroots_launcher.full_path()),
			'-DSWAY_CLIENT="@0@"'.format(sway_client.full_path()),
			'-DPROBES="@0@/"'.format(meson.current_build_dir()),
			'-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
		],
		dependencies: [live_support, needs],
	)
	test(
		'wlroots-' + name,
		program,
		depends: sway_programs + (name == 'launcher' ? probes : []),
		suite: 'live',
		timeout: 300,
	)
endforeach
