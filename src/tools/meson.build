# Flags and messages, which the examples share.
cli = declare_dependency(
	link_with: static_library('cli', 'cli/cli.c', dependencies: [damage, libm]),
	include_directories: include_directories('cli'),
)

# Installed programs must find the libraries under any prefix. Distributions want no run path.
program_run_path = ''
if get_option('prefix') != '/usr'
	program_run_path = (get_option('bindir') == 'bin' ? '$ORIGIN/..' : get_option('prefix')) / get_option('libdir')
endif

subdir('trace')
