# The module that WLCS loads; ./dev conformance runs it.
wlcs = dependency('wlcs', required: false, include_type: 'system')
if not wlcs.found() or not is_variable('compositor')
	subdir_done()
endif

shared_module(
	'conformance',
	'module.c',
	name_prefix: '',
	# WLCS unloads it, which would leave its signal handlers dangling and leak pixman's tables.
	link_args: '-Wl,-z,nodelete',
	dependencies: [compositor, wlcs, dependency('wayland-client', include_type: 'system')],
)
