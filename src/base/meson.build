cpu_sources = files('cpu.c')
core_sources += cpu_sources + files('grid.c', 'parallel.c', 'sort.c', 'status.c')
core_headers += files('../../include/damage/base.h')
