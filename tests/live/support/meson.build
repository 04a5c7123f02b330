live_support = declare_dependency(
	link_with: static_library(
		'live-support',
		files('image.c', 'output.c', 'process.c', 'screen.c', 'server.c', 'watch.c'),
		dependencies: [check, pixman, live_libraries],
	),
	include_directories: include_directories('.'),
	dependencies: test_support,
)
