if not example_common.found()
	subdir_done()
endif

# The installed program must find the libraries under any prefix. Distributions want no run path.
particles_run_path = ''
if get_option('prefix') != '/usr'
	particles_run_path = (get_option('bindir') == 'bin' ? '$ORIGIN/..' : get_option('prefix')) / get_option('libdir')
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
	install_rpath: particles_run_path,
)
