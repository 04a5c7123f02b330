core_headers += files('../../include/damage/pixels.h')
kernel_sources = files('kernels/c.c', 'kernels/select.c')
kernel_sources += files('kernels/avx2.c', 'kernels/neon.c', 'kernels/sse2.c')
core_sources += kernel_sources
core_sources += files('kernels/sampling.c', 'kernels/sampling_avx2.c')
core_sources += files('fallback.c', 'job.c', 'overlap.c', 'paint.c', 'plane.c')
core_sources += files('blur.c', 'compare.c', 'pair.c', 'resample.c', 'scratch.c')
