core_sources += files('copies.c', 'counters.c', 'frame.c', 'history.c', 'scroll.c', 'tracker.c')
core_headers += files(
	'../../include/damage/history.h',
	'../../include/damage/tracker.h',
)
