egl = dependency('egl', required: get_option('egl'), include_type: 'system')
gles = dependency('glesv2', required: get_option('egl'), include_type: 'system')
if not egl.found() or not gles.found()
	subdir_done()
endif

egl_sources = []
subdir('swap')
subdir('upload')
subdir('painter')
if egl_sources.length() > 0
	backends += {'egl': {
		'description': 'Partial swaps, uploads and batched sprites for libdamage on EGL',
		'sources': egl_sources,
		'public': egl,
		'private': [gles, libm],
	}}
endif
