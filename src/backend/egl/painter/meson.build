egl_sources += files(
	'background.c',
	'context.c',
	'draw_list.c',
	'instances.c',
	'pages.c',
	'painter.c',
	'programs.c',
	'records.c',
	'ring.c',
	'vertices.c',
)
