core_headers += files('../../include/damage/surface.h')
