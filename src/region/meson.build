core_sources += files('builder.c', 'map_bands.c', 'mapping.c', 'region.c', 'reusable.c')
core_sources += files('move_set.c', 'stretch.c', 'transpose.c')
core_headers += files('../../include/damage/mapping.h', '../../include/damage/region.h')
