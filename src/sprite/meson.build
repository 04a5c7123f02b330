# Each file calls only those above it.
core_sources += files(
	'quad.c',
	'pose.c',
	'handles.c',
	'layer.c',
	'image.c',
	'image_damage.c',
	'lookup.c',
	'assign.c',
	'update.c',
	'sprite.c',
	'trim.c',
	'reader.c',
	'blit_list.c',
	'draw.c',
	'cost.c',
	'budget.c',
	'painter.c',
	'plain.c',
	'modes.c',
)
core_headers += files('../../include/damage/layer.h', '../../include/damage/reader.h')
