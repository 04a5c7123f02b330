# Each program that is built and installed, with its manual page.
manual_pages = []
foreach name : ['compositor', 'particles', 'trace', 'xmirror']
	if is_variable('damage_' + name) and (name != 'trace' or with_tools)
		page = files('man/damage-@0@.1'.format(name))
		install_man(page)
		manual_pages += {'name': name, 'program': get_variable('damage_' + name), 'page': page}
	endif
endforeach
