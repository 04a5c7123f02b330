core_sources += files('layer.c', 'lookup.c', 'modes.c', 'painter.c', 'sprite.c', 'stamp_list.c')
core_headers += files('../../include/damage/layer.h')
