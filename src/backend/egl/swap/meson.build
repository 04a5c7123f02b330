egl_sources += files('swapper.c')
