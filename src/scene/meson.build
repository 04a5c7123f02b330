core_headers += files('../../include/damage/output.h', '../../include/damage/scene.h')
core_sources += files(
	'node.c',
	'occlusion.c',
	'output.c',
	'painter.c',
	'plan.c',
	'spread.c',
	'surface_node.c',
	'tree.c',
	'update.c',
	'view.c',
	'z_order.c',
)
