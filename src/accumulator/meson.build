core_sources += files('accumulator.c', 'cells.c', 'mapped.c', 'storage.c', 'sweep.c', 'tiles.c')
core_sources += files('cover/cover.c', 'cover/simd.c', 'cover/simd_avx2.c', 'cover/split.c')
core_headers += files('../../include/damage/accumulator.h')
