egl_sources += files('swapper.c', 'upload.c')
