core_sources += files('mapping.c', 'region.c')
core_headers += files('../../include/damage/mapping.h', '../../include/damage/region.h')
