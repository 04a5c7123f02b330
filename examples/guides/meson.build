# One short program for each guide in docs. The guide quotes its output.
guide_programs = {}
foreach name, need : {
	'desktop': damage,
	'fifo': damage,
	'immediate': damage_cairo,
	'renderer': damage,
	'sharing': damage,
	'sprites': damage_cairo,
	'stale': damage,
	'widgets': damage_cairo,
}
	if need.found()
		guide_programs += {name: executable(name, name + '.c', dependencies: need)}
	endif
endforeach

guide_sdl2 = dependency('sdl2', required: false, include_type: 'system')
if imgui_adapter.found() and guide_sdl2.found()
	guide_imgui = executable(
		'imgui_sdl',
		'imgui_sdl.cpp',
		cpp_args: cpp_args,
		dependencies: [imgui_adapter, guide_sdl2],
	)
endif
