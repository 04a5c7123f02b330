trace_reader = declare_dependency(
	link_with: static_library(
		'trace-reader',
		'context.c',
		'lines.c',
		'log.c',
		'message.c',
		'objects.c',
		'reader.c',
		'rects.c',
		'replay.c',
		'requests.c',
		include_directories: private_includes,
		dependencies: damage,
	),
	include_directories: include_directories('.'),
	dependencies: damage,
)
