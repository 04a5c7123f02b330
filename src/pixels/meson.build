core_headers += files('../../include/damage/pixels.h')
