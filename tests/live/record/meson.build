record_programs = []
record_arguments = []
foreach name : ['particles', 'toolkit', 'compositor', 'xmirror']
	if not is_variable('damage_' + name)
		subdir_done()
	endif
	program = get_variable('damage_' + name)
	record_programs += program
	record_arguments += '-DDAMAGE_@0@="@1@"'.format(name.to_upper(), program.full_path())
endforeach
record_arguments += '-DHAVE_GL=@0@'.format(tools_gl.found().to_int())
record_arguments += '-DHAVE_X11=@0@'.format(window_has['x11'].to_int())

test(
	'record',
	executable('test-record', 'record.c', c_args: record_arguments, dependencies: live_support),
	env: known_leaks_env,
	depends: record_programs,
	suite: 'live',
	timeout: 300,
)
