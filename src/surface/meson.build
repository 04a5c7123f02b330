core_sources += files(
	'apply.c',
	'box_set.c',
	'commit.c',
	'geometry.c',
	'mapped_damage.c',
	'opaque.c',
	'placement.c',
	'queue.c',
	'stack.c',
	'subsurface.c',
	'surface.c',
	'update.c',
)
core_headers += files('../../include/damage/surface.h')
