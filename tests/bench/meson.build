bench_args = cc.has_function('mallinfo2') ? ['-DHAVE_MALLINFO2'] : []
# The library picks its instruction set at run time, so the plain C peers get this processor's too.
# Not with -Werror, since gcc's warnings would then depend on the processor that builds.
native_args = []
if not meson.is_cross_build() and not get_option('werror')
	native_args = cc.get_supported_arguments('-march=native')
endif
bench_args += native_args
bench_dependencies = [damage, libm, thread_pool, trace_reader]
bench_args += '-DTRACE_FOLDER="@0@"'.format(meson.project_source_root() / 'tests/data')
bench_args += '-DDAMAGE_TRACE="@0@"'.format(damage_trace.full_path())

# A peer of the scene rows. Its interface changes with each release.
wlroots = dependency('wlroots-0.18', required: false, include_type: 'system')
if not wlroots.found()
	wlroots = dependency(
		'wlroots',
		version: ['>=0.15', '<0.16'],
		required: false,
		include_type: 'system',
	)
endif
bench_sources = []
if wlroots.found()
	bench_sources += files('headless.c')
	bench_args += ['-DHAVE_WLROOTS', '-DWLR_USE_UNSTABLE']
	bench_dependencies += [
		wlroots,
		dependency('wayland-server', include_type: 'system'),
		dependency('libdrm', include_type: 'system').partial_dependency(compile_args: true),
	]
endif

if damage_wlroots.found() and wayland_client.found()
	bench_args += '-DHAVE_DESKTOP'
	bench_dependencies += [damage_wlroots, wayland_client]
	bench_sources += files(
		'wlroots/clients.c',
		'wlroots/decoration.c',
		'wlroots/desktop.c',
		'wlroots/optional_renderer.c',
		'wlroots/our_scene_calls.c',
		'wlroots/wlr_scene_calls.c',
	)
endif

# A peer of the painter rows. Debian 12 has no pkg-config file for it.
libyuv = cc.find_library('yuv', has_headers: 'libyuv.h', required: false)
if libyuv.found()
	bench_args += '-DHAVE_LIBYUV'
	bench_dependencies += libyuv
endif

# The peer of the GL rows.
sdl2 = dependency('sdl2', version: '>= 2.0.18', required: false, include_type: 'system')
if damage_egl.found()
	bench_args += ['-DHAVE_EGL'] + (sdl2.found() ? ['-DHAVE_SDL2'] : [])
	bench_dependencies += [damage_egl, gles, sdl2]
endif

# The live tests of damage-wlroots use this client too.
sway_programs = []
if is_variable('damage_wlroots_launcher') and protocols['xdg-shell'].found()
	sway_client = executable(
		'sway-client',
		'wlroots/client.c',
		dependencies: [
			pixman,
			dependency('wayland-client', include_type: 'system'),
			protocols['xdg-shell'],
		],
	)
	sway_programs = [damage_wlroots_launcher, sway_client]
	bench_args += '-DDAMAGE_WLROOTS="@0@"'.format(damage_wlroots_launcher.full_path())
	bench_args += '-DSWAY_CLIENT="@0@"'.format(sway_client.full_path())
endif

# Draws the text that moves.
if damage_cairo.found()
	bench_args += '-DHAVE_CAIRO'
	bench_dependencies += damage_cairo
	bench_sources += files('moves.c')
endif

vnc_programs = []
vncclient = dependency('libvncclient', required: false, include_type: 'system')
if is_variable('damage_vnc') and vncclient.found()
	vnc_programs = [damage_vnc]
	bench_args += '-DDAMAGE_VNC="@0@"'.format(damage_vnc.full_path())
	bench_args += '-DVNC_FOLDER="@0@"'.format(meson.current_source_dir() / 'vnc')
	bench_dependencies += [vncclient, xcb, dependency('threads')]
	bench_sources += files('vnc/rows.c', 'vnc/servers.c', 'vnc/viewer.c')
endif

client_programs = []
if is_variable('damage_particles') and window_has['wayland']
	client_peer = executable(
		'client-peer',
		'client/peer.c',
		objects: damage_particles.extract_objects('drift.c', 'fireworks.c', 'images.c'),
		c_args: native_args,
		include_directories: include_directories('../../examples/particles'),
		dependencies: [tools_common, dependency('wayland-client', include_type: 'system')],
	)
	client_programs = [damage_particles, client_peer]
	bench_args += '-DDAMAGE_PARTICLES="@0@"'.format(damage_particles.full_path())
	bench_args += '-DCLIENT_PEER="@0@"'.format(client_peer.full_path())
	bench_sources += files('client/rows.c')
endif

bench_args += '-DHAVE_TOOLKIT=@0@'.format(is_variable('toolkit_widgets').to_int())
bench_dependencies += get_variable('toolkit_widgets', [])

has_imgui = imgui_adapter.found() and tools_gl.found()
bench_args += '-DHAVE_IMGUI=@0@'.format(has_imgui.to_int())
if has_imgui
	bench_dependencies += declare_dependency(
		link_with: static_library(
			'bench-imgui',
			'imgui/cells.cpp',
			'imgui/client.cpp',
			'../imgui/program.cpp',
			cpp_args: cpp_args,
			include_directories: test_includes,
			dependencies: imgui_adapter,
		),
		dependencies: tools_gl,
	)
endif

executable(
	'damage-bench',
	'accumulator.c',
	'atlas.c',
	'bench.c',
	'blit.c',
	'compare.c',
	'cover_rules.c',
	'covers.c',
	'damage_sequence.c',
	'gl.c',
	'gl_sdl.c',
	'imgui/rows.c',
	'mapping.c',
	'layer.c',
	'layer_formats.c',
	'list.c',
	'list_cells.c',
	'painter.c',
	'painter_effects.c',
	'painter_peers.c',
	'particle_fixture.c',
	'particle_peers.c',
	'particles.c',
	'plain.c',
	'process.c',
	'scene.c',
	'scene_costs.c',
	'scene_effects.c',
	'scene_plain.c',
	'scene_wlroots.c',
	'sprite_fixture.c',
	'sprites.c',
	'surface.c',
	'toolkit.c',
	'trace.c',
	'verify.c',
	'wlroots/sway.c',
	'workloads.c',
	'worst.c',
	'../cost/list_cases.c',
	'../cost/scene_cases.c',
	'../cost/scene_fixture.c',
	'../faults/shapes.c',
	bench_sources,
	c_args: bench_args,
	link_depends: [client_programs, damage_trace, sway_programs, vnc_programs],
	include_directories: [test_includes, private_includes],
	dependencies: bench_dependencies,
	build_by_default: get_option('tests').enabled(),
)
