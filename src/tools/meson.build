# Flags and messages, which the examples share.
cli = declare_dependency(
	link_with: static_library('cli', 'cli/cli.c', dependencies: [damage, libm]),
	include_directories: include_directories('cli'),
)

subdir('trace')
