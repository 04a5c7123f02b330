core_headers += files('../../include/damage/output.h', '../../include/damage/scene.h')
