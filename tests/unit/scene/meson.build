scene_desktop = files('desktop.c')
scene_model = files(
	'model.c',
	'model_geometry.c',
	'model_pixels.c',
	'monitor.c',
	'monitor_queries.c',
	'overdraw.c',
	'random_content.c',
	'random_effects.c',
	'random_ops.c',
	'renderer.c',
)
unit_tests += {
	'scene-bands': files('bands.c') + scene_desktop + test_heap,
	'scene-borders': files('borders.c', 'fixture.c'),
	'scene-buffer-nodes': files('buffer_nodes.c', 'fixture.c'),
	'scene-cases': files('cases.c', 'fixture.c'),
	'scene-effects': files('effects.c', 'fixture.c'),
	'scene-extremes': files('extremes.c', 'fixture.c'),
	'scene-frames': files('fixture.c', 'frames.c') + test_heap,
	'scene-limits': files('fixture.c', 'limits.c') + test_heap,
	'scene-visibility-changes': files('fixture.c', 'visibility_changes.c'),
	'scene-presentation': files('fixture.c', 'presentation.c'),
	'scene-queries': files('fixture.c', 'queries.c'),
	'scene-reads': files('fixture.c', 'reads.c'),
	'scene-rounding': files('fixture.c', 'rounding.c'),
	'scene-sequences': files('sequences.c') + scene_model,
	'scene-tree': files('fixture.c', 'tree.c'),
	'scene-visibility': files('fixture.c', 'visibility.c'),
}

scene_fuzz_sources = scene_model
