if not tools_common.found() or not damage_cairo.found()
	subdir_done()
endif

# A library, so that the tests and the benchmark can link the same widgets.
toolkit_widgets = declare_dependency(
	link_with: static_library(
		'toolkit-widgets',
		'draw.c',
		'ui.c',
		dependencies: [tools_common, damage_cairo],
	),
	include_directories: include_directories('.'),
	dependencies: [tools_common, damage_cairo],
)

damage_toolkit = executable('damage-toolkit', 'main.c', 'options.c', dependencies: toolkit_widgets)
