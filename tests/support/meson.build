test_support = declare_dependency(
	link_with: static_library('test-support', 'main.c', dependencies: [check, damage]),
	include_directories: test_includes,
	dependencies: [check, damage, libm],
)
