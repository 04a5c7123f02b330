# Tests against real display servers. xcb takes Xvfb's screenshots, and cairo reads the others.
live_libraries = [
	dependency('cairo', required: get_option('tests'), include_type: 'system'),
	dependency('xcb', required: get_option('tests'), include_type: 'system'),
]
foreach library : live_libraries
	if not library.found()
		subdir_done()
	endif
endforeach

subdir('support')
subdir('presenters')
subdir('examples')
subdir('particles')
subdir('window')
subdir('compositor')
subdir('check')
subdir('egl')
subdir('xmirror')
subdir('vnc')
subdir('wlroots')
subdir('wlroots/desktop')
subdir('toolkit')
subdir('imgui')
subdir('record')
subdir('faults')
