egl_sources += files('layout.c', 'source.c', 'unpack.c', 'upload.c')
