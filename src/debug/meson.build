core_headers += files('../../include/damage/debug.h')
