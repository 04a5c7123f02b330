unit_tests += {
	'accumulator-alignment': files('alignment.c') + test_heap,
	'accumulator-cases': files('accumulator.c') + test_heap,
	'accumulator-cover': files('cover.c') + test_heap,
	'accumulator-mapped': files('mapped.c'),
}
