unit_tests += {'base-array': files('array.c'), 'base-status': files('status.c')}
