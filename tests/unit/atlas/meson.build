gallery_sources = files('gallery.c')
unit_tests += {
	'atlas-cases': files('cases.c') + gallery_sources,
	'atlas-limits': files('limits.c') + gallery_sources + test_heap,
	'atlas-sequences': files('sequences.c', 'tour.c') + gallery_sources,
}

atlas_fuzz_sources = files('tour.c') + gallery_sources
