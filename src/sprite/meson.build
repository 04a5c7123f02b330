core_headers += files('../../include/damage/layer.h')
