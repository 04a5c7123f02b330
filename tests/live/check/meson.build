if not is_variable('damage_compositor')
	subdir_done()
endif

check_client = executable(
	'check-client',
	files('client/main.c', 'client/modes.c', 'client/window.c'),
	dependencies: [
		dependency('wayland-client', include_type: 'system'),
		protocols['xdg-shell'],
		protocols['viewporter'],
		protocols['wlr-layer-shell-unstable-v1'],
	],
)

if not is_variable('damage_check')
	subdir_done()
endif

checker_arguments = [
	'-DDAMAGE_CHECK="@0@"'.format(damage_check.full_path()),
	'-DCHECK_CLIENT="@0@"'.format(check_client.full_path()),
]
checker_fixture = declare_dependency(
	link_with: static_library('checker-fixture', 'fixture.c', c_args: checker_arguments, dependencies: live_support),
	compile_args: checker_arguments,
	dependencies: live_support,
)

# Each NAME.c is the test check-NAME.
checker_tests = ['report', 'stale', 'forgotten', 'running']
foreach name : checker_tests
	test(
		'check-' + name,
		executable('test-check-' + name, name + '.c', dependencies: checker_fixture),
		env: known_leaks_env,
		depends: [damage_check, check_client],
		suite: 'live',
		timeout: 300,
	)
endforeach

input_client = executable(
	'input-client',
	'input-client.c',
	dependencies: [dependency('wayland-client', include_type: 'system'), protocols['xdg-shell'], xkbcommon],
)
test(
	'check-scripts',
	executable(
		'test-check-scripts',
		'scripts.c',
		c_args: '-DINPUT_CLIENT="@0@"'.format(input_client.full_path()),
		dependencies: checker_fixture,
	),
	env: known_leaks_env,
	depends: [damage_check, input_client],
	suite: 'live',
	timeout: 300,
)

if is_variable('damage_toolkit') and is_variable('damage_particles') and is_variable('example_wayland')
	examples = {
		'DAMAGE_TOOLKIT': damage_toolkit,
		'DAMAGE_PARTICLES': damage_particles,
		'EXAMPLE_WAYLAND': example_wayland,
	} + (is_variable('damage_imgui') ? {'DAMAGE_IMGUI': damage_imgui} : {})
	example_arguments = ['-DSCRIPTS="@0@"'.format(meson.current_source_dir() / 'scripts')]
	example_programs = []
	foreach name, program : examples
		example_arguments += '-D@0@="@1@"'.format(name, program.full_path())
		example_programs += program
	endforeach
	test(
		'check-programs',
		executable('test-check-programs', 'programs.c', c_args: example_arguments, dependencies: checker_fixture),
		env: known_leaks_env,
		depends: [damage_check, example_programs],
		suite: 'live',
		# It is long and mostly waits, so it must not start last.
		priority: 1,
		timeout: 900,
	)
endif
