core_headers += files('../../include/damage/output.h', '../../include/damage/scene.h')
core_sources += files(
	'cull.c',
	'labels.c',
	'mirror.c',
	'node.c',
	'output.c',
	'painter.c',
	'plan.c',
	'spread.c',
	'tree.c',
	'update.c',
	'view.c',
)
