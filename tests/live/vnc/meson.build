if not is_variable('damage_vnc')
	subdir_done()
endif

needs = []
foreach name : ['libvncclient', 'xcb-randr']
	needs += dependency(name, required: get_option('tests'), include_type: 'system')
	if not needs[-1].found()
		subdir_done()
	endif
endforeach

foreach name : ['pictures', 'server']
	program = executable(
		'test-vnc-' + name,
		name + '.c',
		'fixture.c',
		'viewer.c',
		'../xmirror/x11_client.c',
		c_args: '-DDAMAGE_VNC="@0@"'.format(damage_vnc.full_path()),
		dependencies: [live_support, xcb, needs],
	)
	test('vnc-' + name, program, depends: damage_vnc, suite: 'live', timeout: 300)
endforeach
