core_headers += files('../../include/damage/output.h', '../../include/damage/scene.h')
core_sources += files(
	'cull.c',
	'leaf_damage.c',
	'leaf_table.c',
	'node.c',
	'occlusion.c',
	'output.c',
	'painter.c',
	'plan.c',
	'repaint.c',
	'spread.c',
	'surface_node.c',
	'tree.c',
	'update.c',
	'view.c',
	'visibility.c',
	'z_order.c',
)
