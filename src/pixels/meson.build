core_headers += files('../../include/damage/pixels.h')

# Each file calls only those above it.
kernel_sources = files(
	'kernels/rows.c',
	'kernels/c.c',
	'kernels/sse2.c',
	'kernels/avx2.c',
	'kernels/neon.c',
	'kernels/dispatch.c',
)
core_sources += kernel_sources + files(
	'kernels/sampling_c.c',
	'kernels/sampling_128.c',
	'kernels/sampling_avx2.c',
	'kernels/sampling.c',
	'format.c',
	'plane.c',
	'job.c',
	'unpack.c',
	'scratch.c',
	'overlap.c',
	'paint.c',
	'taps.c',
	'gather.c',
	'sample_plan.c',
	'resample.c',
	'mapped.c',
	'kernels/blur_c.c',
	'kernels/blur_simd128.c',
	'kernels/blur_avx2.c',
	'blur_rows.c',
	'blur.c',
	'pair.c',
	'compare.c',
)
