if not example_common.found()
	subdir_done()
endif

damage_particles = executable(
	'damage-particles',
	'art.c',
	'hud.c',
	'keys.c',
	'main.c',
	'meter.c',
	'options.c',
	'player.c',
	'report.c',
	'shapes.c',
	'stage.c',
	'swarm.c',
	example_gl.found() ? ['gpu.c', 'inset.c', 'overlay.c'] : ['no-gpu.c'],
	dependencies: [example_common, example_gl],
	install: true,
	install_rpath: program_run_path,
)
