if get_option('examples').disabled()
	subdir_done()
endif

subdir('common')
subdir('particles')
