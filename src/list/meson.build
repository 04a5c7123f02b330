core_sources += files(
	'box_tree.c',
	'fills.c',
	'id_table.c',
	'list.c',
	'match.c',
	'mesh.c',
	'query.c',
	'reorder.c',
	'store.c',
	'triangles.c',
)
core_headers += files('../../include/damage/list.h')
