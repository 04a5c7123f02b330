if not damage_egl.found()
	subdir_done()
endif

subdir('painter')
subdir('swapper')
