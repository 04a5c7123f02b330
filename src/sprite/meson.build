# Each file calls only those above it.
core_sources += files(
	'quad.c',
	'pose.c',
	'layer.c',
	'image.c',
	'lookup.c',
	'assign.c',
	'update.c',
	'sprite.c',
	'reader.c',
	'blit_list.c',
	'draw.c',
	'painter.c',
	'modes.c',
)
core_headers += files('../../include/damage/layer.h', '../../include/damage/reader.h')
