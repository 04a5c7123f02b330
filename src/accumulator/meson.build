core_sources += files('accumulator.c', 'combine.c', 'lanes.c', 'lanes_avx2.c', 'sweep.c', 'tiles.c')
core_sources += files('cover/cover.c', 'cover/split.c')
core_headers += files('../../include/damage/accumulator.h')
