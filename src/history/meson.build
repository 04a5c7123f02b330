core_sources += files('history.c', 'tracker.c')
core_headers += files(
	'../../include/damage/history.h',
	'../../include/damage/tracker.h',
)
