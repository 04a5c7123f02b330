core_sources += files('counters.c', 'frame.c', 'history.c', 'scroll.c', 'tracker.c')
core_headers += files(
	'../../include/damage/history.h',
	'../../include/damage/tracker.h',
)
