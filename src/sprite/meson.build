core_sources += files(
	'assign.c',
	'layer.c',
	'lookup.c',
	'modes.c',
	'painter.c',
	'pose.c',
	'pose_avx2.c',
	'quad.c',
	'reader.c',
	'sprite.c',
	'blit_list.c',
	'styled.c',
	'update.c',
)
core_headers += files('../../include/damage/layer.h', '../../include/damage/reader.h')
