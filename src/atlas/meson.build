core_headers += files('../../include/damage/atlas.h')
