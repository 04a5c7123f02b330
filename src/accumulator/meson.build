core_sources += files('accumulator.c', 'blocks.c', 'cells.c', 'mapped.c', 'storage.c')
core_sources += files('sweep.c', 'tiles.c')
core_sources += files('cover/cover.c', 'cover/simd.c', 'cover/simd_avx2.c', 'cover/split.c')
core_headers += files('../../include/damage/accumulator.h')
