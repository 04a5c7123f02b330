egl_sources += files(
	'background.c',
	'context.c',
	'instances.c',
	'list.c',
	'pages.c',
	'painter.c',
	'programs.c',
	'vertices.c',
)
