test('hello', executable('hello', 'hello.c', dependencies: damage), suite: 'unit')

if damage_wayland.found() and protocols['xdg-shell'].found()
	example_wayland = executable(
		'wayland',
		'wayland.c',
		dependencies: [damage_wayland, protocols['xdg-shell'], libm],
	)
endif
if damage_xcb.found()
	example_x11 = executable('x11', 'x11.c', dependencies: [damage_xcb, libm])
endif

subdir('imgui')
subdir('guides')
subdir('particles')
subdir('toolkit')
subdir('vnc')
if damage_wlroots.found() and xkbcommon.found()
	subdir('wlroots')
endif
