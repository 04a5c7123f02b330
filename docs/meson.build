# Each program that is built and installed, with its manual page.
manual_pages = []
foreach name : ['check', 'compositor', 'desktop', 'imgui', 'particles', 'trace', 'vnc', 'wlroots', 'xmirror']
	# damage_wlroots is the back end.
	variable = name == 'wlroots' ? 'damage_wlroots_launcher' : 'damage_' + name
	if is_variable(variable) and (name != 'trace' or with_tools)
		page = files('man/damage-@0@.1'.format(name))
		install_man(page)
		manual_pages += {'name': name, 'program': get_variable(variable), 'page': page}
	endif
endforeach

# The sources that the guides tell people to copy, whether or not they are built here.
install_subdir(
	'../examples/guides',
	install_dir: examples_folder,
	strip_directory: true,
	exclude_files: 'meson.build',
)
install_subdir('../examples/wlroots', install_dir: examples_folder, exclude_files: 'meson.build')
install_data(
	'../examples/hello.c',
	'../examples/imgui/imgui_impl_damage.cpp',
	'../examples/imgui/imgui_impl_damage.h',
	'../examples/wayland.c',
	'../examples/x11.c',
	'../tools/common/thread_pool.c',
	'../tools/common/thread_pool.h',
	install_dir: examples_folder,
)
