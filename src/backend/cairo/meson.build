backend_cairo = dependency('cairo', version: '>= 1.14', required: get_option('cairo'), include_type: 'system')
if backend_cairo.found()
	backends += {'cairo': {
		'description': 'Draws libdamage frames with cairo, and finds the damage of its shapes',
		'sources': files('canvas.c', 'clip.c', 'isolate.c', 'region.c', 'shapes.c', 'space.c'),
		'public': backend_cairo,
		'private': [libm],
	}}
endif
