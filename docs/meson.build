# Each program that is built and installed, with its manual page.
manual_pages = []
foreach name : ['compositor', 'particles', 'trace', 'wlroots', 'xmirror']
	# damage_wlroots is the back end.
	variable = name == 'wlroots' ? 'damage_wlroots_launcher' : 'damage_' + name
	if is_variable(variable) and (name != 'trace' or with_tools)
		page = files('man/damage-@0@.1'.format(name))
		install_man(page)
		manual_pages += {'name': name, 'program': get_variable(variable), 'page': page}
	endif
endforeach
