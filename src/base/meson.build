core_sources += files('cpu.c', 'grid.c', 'parallel.c', 'sort.c', 'status.c')
core_headers += files('../../include/damage/base.h')
