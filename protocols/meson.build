# protocols[NAME] is a dependency with NAME-client-protocol.h, NAME-server-protocol.h and their code.
# Its found() is false if this system lacks the protocol. One with no folder has its XML here.
protocol_folders = {
	'xdg-shell': 'stable/xdg-shell',
	'alpha-modifier-v1': 'staging/alpha-modifier',
	'presentation-time': 'stable/presentation-time',
	'single-pixel-buffer-v1': 'staging/single-pixel-buffer',
	'viewporter': 'stable/viewporter',
	'fractional-scale-v1': 'staging/fractional-scale',
	'xdg-decoration-unstable-v1': 'unstable/xdg-decoration',
	'xdg-output-unstable-v1': 'unstable/xdg-output',
	'wlr-layer-shell-unstable-v1': '',
}

scanner = find_program('wayland-scanner', native: true, required: get_option('wayland'))
protocol_data = dependency('wayland-protocols', required: get_option('wayland'))
wayland_headers = dependency('wayland-client', required: get_option('wayland')).partial_dependency(
	compile_args: true,
)
can_scan = scanner.found() and protocol_data.found() and wayland_headers.found()

protocols = {}
foreach name, folder : protocol_folders
	protocols += {name: dependency('', required: false)}
	if not can_scan
		continue
	endif
	xml = name + '.xml'
	if folder != ''
		xml = protocol_data.get_variable(pkgconfig: 'pkgdatadir') / folder / xml
	endif
	if not import('fs').is_file(xml)
		continue
	endif

	code = custom_target(
		input: xml,
		output: name + '-protocol.c',
		command: [scanner, 'private-code', '@INPUT@', '@OUTPUT@'],
	)
	headers = []
	foreach side : ['client', 'server']
		headers += custom_target(
			input: xml,
			output: '@0@-@1@-protocol.h'.format(name, side),
			command: [scanner, side + '-header', '@INPUT@', '@OUTPUT@'],
		)
	endforeach
	protocols += {
		name: declare_dependency(
			link_with: static_library(name, code, dependencies: wayland_headers),
			sources: headers,
		),
	}
endforeach
