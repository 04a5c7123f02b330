core_sources += files()
core_headers += files(
	'../../include/damage/accumulator.h',
	'../../include/damage/mapping.h',
	'../../include/damage/region.h',
)
