core_sources += files('highlight.c', 'recorder.c', 'verify.c')
core_headers += files('../../include/damage/debug.h')
