core_sources += files('alloc.c', 'atlas.c', 'bins.c', 'hash_table.c', 'page.c', 'shelves.c')
core_headers += files('../../include/damage/atlas.h')
