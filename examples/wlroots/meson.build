damage_desktop = executable(
	'damage-desktop',
	['arrange.c', 'decorations.c', 'input.c', 'main.c', 'output.c', 'panel.c', 'window.c'],
	xdg_shell_header,
	dependencies: [damage_wlroots, dependency('wayland-server'), xkbcommon, libm],
	install: true,
	install_rpath: program_run_path,
)
