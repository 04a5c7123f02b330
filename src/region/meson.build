core_sources += files(
	'accumulator.c',
	'accumulator_combine.c',
	'cover.c',
	'cover_split.c',
	'grid.c',
	'lanes.c',
	'lanes_avx2.c',
	'mapping.c',
	'region.c',
	'sweep.c',
	'tiles.c',
)
core_headers += files(
	'../../include/damage/accumulator.h',
	'../../include/damage/mapping.h',
	'../../include/damage/region.h',
)
