if not is_variable('damage_particles')
	subdir_done()
endif

particle_tests = ['command-line', 'fireworks', 'pictures']
particle_arguments = ['-DDAMAGE_PARTICLES="@0@"'.format(damage_particles.full_path())]
particle_arguments += '-DHAVE_GL=@0@'.format(tools_gl.found().to_int())
particle_needs = [damage_particles]

if tools_gl.found()
	particle_tests += 'renderers'
endif
if damage_wayland.found()
	particle_tests += ['weston', 'sway']
endif
if damage_xcb.found()
	particle_tests += 'xvfb'
endif
# The sanitizers have an allocator of their own.
if get_option('b_sanitize') == 'none' and cc.has_function('__libc_malloc')
	malloc_counter = shared_module('malloc-counter', 'malloc-counter.c')
	particle_tests += 'allocation'
	particle_arguments += '-DMALLOC_COUNTER="@0@"'.format(malloc_counter.full_path())
	particle_needs += malloc_counter
endif

particle_support = static_library(
	'particle-support',
	'demo.c',
	'fixture.c',
	c_args: particle_arguments,
	dependencies: live_support,
)
foreach name : particle_tests
	program = executable(
		'test-particles-' + name,
		name + '.c',
		c_args: particle_arguments,
		link_with: particle_support,
		dependencies: live_support,
	)
	test(
		'particles-' + name,
		program,
		env: known_leaks_env,
		depends: particle_needs,
		suite: 'live',
		timeout: 300,
	)
endforeach
