if not example_common.found()
	subdir_done()
endif

damage_particles = executable(
	'damage-particles',
	'art.c',
	'highlight.c',
	'hud.c',
	'keys.c',
	'main.c',
	'meter.c',
	'options.c',
	'player.c',
	'report.c',
	'stage.c',
	'swarm.c',
	dependencies: example_common,
	install: true,
)
