# Flags and messages, which the examples share.
cli = declare_dependency(
	link_with: static_library('cli', 'common/cli.c', dependencies: [damage, libm]),
	include_directories: include_directories('common'),
)

# Installed programs must find the libraries under any prefix. Distributions want no run path.
program_run_path = ''
if get_option('prefix') != '/usr'
	program_run_path = (get_option('bindir') == 'bin' ? '$ORIGIN/..' : get_option('prefix')) / get_option('libdir')
endif

subdir('trace')

# The programs that open a window need more than pixman, and belong to the option `examples`.
if with_examples
	subdir('common')
	subdir('compositor')
	subdir('xmirror')
endif
