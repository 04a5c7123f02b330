core_headers += files(
	'../../include/damage/history.h',
	'../../include/damage/tracker.h',
)
