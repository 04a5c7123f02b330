scene_model = files('changes.c', 'model.c', 'monitor.c')
unit_tests += {
	'scene-cases': files('cases.c', 'fixture.c'),
	'scene-limits': files('fixture.c', 'limits.c') + test_heap,
	'scene-questions': files('fixture.c', 'questions.c'),
	'scene-sequences': files('sequences.c') + scene_model,
}

scene_fuzz_sources = scene_model
