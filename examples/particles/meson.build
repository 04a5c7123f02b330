if not tools_common.found()
	subdir_done()
endif

damage_particles = executable(
	'damage-particles',
	'drift.c',
	'fireworks.c',
	'hud.c',
	'image_set.c',
	'images.c',
	'keys.c',
	'loop.c',
	'main.c',
	'options.c',
	'particles.c',
	'report.c',
	'scene.c',
	'shapes.c',
	'stats.c',
	'tint.c',
	tools_gl.found() ? ['atlas_view.c', 'gpu.c', 'overlay.c'] : ['no-gpu.c'],
	dependencies: [tools_common, tools_gl, thread_pool],
	install: true,
	install_rpath: program_run_path,
)
