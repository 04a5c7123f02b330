core_sources += files('box_set.c', 'commit.c', 'geometry.c', 'opaque.c', 'subsurface.c', 'surface.c')
core_headers += files('../../include/damage/surface.h')
