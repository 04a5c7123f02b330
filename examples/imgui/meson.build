wants_imgui = get_option('imgui') != 'disabled'
needs_imgui = get_option('imgui') == 'enabled'
assert(damage_egl.found() or not needs_imgui, 'the option imgui needs libdamage-egl')
if not wants_imgui or not damage_egl.found()
	subdir_done()
endif
imgui = dependency('imgui', version: '>= 1.86', required: needs_imgui, include_type: 'system')
if not imgui.found() or not add_languages('cpp', required: needs_imgui, native: false)
	subdir_done()
endif
imgui_version = imgui.version()
# Debian keeps the back ends' headers apart from imgui.h.
imgui_backends = imgui.get_variable(pkgconfig: 'includedir', default_value: '') / 'backends'
if import('fs').is_dir(imgui_backends)
	imgui = declare_dependency(compile_args: '-isystem' + imgui_backends, dependencies: imgui)
endif

# Project arguments cannot be added this late, so each C++ target passes these as cpp_args.
cpp_args = meson.get_compiler('cpp').get_supported_arguments(
	'-Wconversion',
	'-Wmissing-declarations',
	'-Wshadow',
	'-Wundef',
	'-Wvla',
	'-ffp-contract=off',
)

imgui_adapter_source = files('imgui_impl_damage.cpp')
imgui_adapter = declare_dependency(
	link_with: static_library(
		'imgui-adapter',
		imgui_adapter_source,
		cpp_args: cpp_args,
		override_options: 'cpp_std=c++11',
		dependencies: [damage, imgui, gles],
	),
	include_directories: include_directories('.'),
	dependencies: [damage_egl, imgui, gles],
)

# ImGui 1.92 replaced the font functions that the program calls.
if tools_gl.found() and imgui_version.version_compare('< 1.92')
	damage_imgui = executable(
		'damage-imgui',
		'input.cpp',
		'main.cpp',
		'options.c',
		'pacing.cpp',
		'painter.cpp',
		'script.cpp',
		'tints.cpp',
		'ui.cpp',
		'verifier.cpp',
		cpp_args: cpp_args,
		override_options: 'cpp_std=c++14',
		dependencies: [imgui_adapter, tools_gl],
		install: true,
		install_rpath: program_run_path,
	)
endif
