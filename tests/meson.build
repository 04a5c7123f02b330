test_includes = include_directories('.')
subdir('bench')

check = dependency('check', required: get_option('tests'), include_type: 'system')
if not check.found()
	subdir_done()
endif

subdir('support')

# pixman 0.42's aarch64 code prefetches with real loads past the image, which hits guard pages.
guarded_env = host_machine.cpu_family() == 'aarch64' ? {'PIXMAN_DISABLE': 'arm-neon'} : {}

# Each module's folder adds entries of the form {test name: sources}.
unit_tests = {}
subdir('unit/base')
subdir('unit/region')
subdir('unit/accumulator')
subdir('unit/history')
subdir('unit/list')
subdir('unit/pixels')
subdir('unit/sprite')
subdir('unit/atlas')
subdir('unit/debug')
subdir('unit/surface')
subdir('unit/scene')
foreach name, sources : unit_tests
	program = executable('test-' + name, sources, dependencies: test_support)
	env = name.startswith('pixels-') ? guarded_env : {}
	test(name, program, env: env, suite: 'unit', timeout: 300)
endforeach

# A dependency for tests that need nothing built. Given none, meson test would build every target.
no_target = custom_target(output: 'no-target', command: ['true'], capture: true)

# Before fuzz, which has a target for its reader.
subdir('script')

subdir('cairo')
subdir('conformance')
subdir('cost')
subdir('docs')
subdir('egl')
subdir('faults')
subdir('fuzz')
subdir('imgui')
subdir('install')
# After install, whose settings it uses.
subdir('compat')
if not meson.is_cross_build()
	subdir('live')
endif
subdir('results')
subdir('trace')
subdir('wlroots')
