core_sources += files('atlas.c', 'bins.c', 'page.c', 'room.c', 'shelves.c', 'table.c')
core_headers += files('../../include/damage/atlas.h')
