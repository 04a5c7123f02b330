test_support = declare_dependency(
	link_with: static_library('test-support', 'bitmap.c', 'main.c', dependencies: [check, damage]),
	include_directories: test_includes,
	dependencies: [check, damage, libm],
)

# This replaces malloc(), so only the tests that want it list it among their sources.
test_heap = files('heap.c')

# For tests of programs that load fontconfig or libdecor, which leak.
known_leaks_env = {
	'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
}
