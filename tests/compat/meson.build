# The released programs are built whole, so they need every part that they can use.
if not is_variable('installed_targets') or get_option('default_library') == 'static' or not with_tools
	subdir_done()
endif
foreach name : ['compositor', 'particles', 'toolkit', 'xmirror']
	if not is_variable('damage_' + name)
		subdir_done()
	endif
endforeach
if not tools_gl.found() or not window_has['libdecor'] or not window_has['x11']
	subdir_done()
endif

foreach release : ['0.1']
	foreach name, arguments : {'source': [], 'binary': [], 'programs': [damage_toolkit.full_path()]}
		test(
			'compat-@0@-@1@'.format(release, name),
			find_program('compat.sh'),
			args: [release, name, arguments],
			env: package_env,
			depends: [installed_targets, damage_toolkit],
			suite: ['package', 'once'],
			timeout: 600,
		)
	endforeach
endforeach
