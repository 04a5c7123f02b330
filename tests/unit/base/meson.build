unit_tests += {'base-status': files('status.c')}
