# Installed programs must find the libraries under any prefix. Distributions want no run path.
program_run_path = ''
if get_option('prefix') != '/usr'
	program_run_path = (get_option('bindir') == 'bin' ? '$ORIGIN/..' : get_option('prefix')) / get_option('libdir')
endif

subdir('common')
subdir('trace')
subdir('wlroots')

# The programs that open a window need more than pixman, and belong to the option `examples`.
if with_examples
	subdir('compositor')
	subdir('xmirror')
endif
