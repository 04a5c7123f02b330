libdl = cc.find_library('dl', required: false)
painter_rig = static_library('test-rig', 'rig.c', dependencies: [sprite_stage, damage_egl, gles])
foreach name : ['batching', 'limits', 'pictures']
	test(
		'egl-painter-' + name,
		executable(
			'test-egl-painter-' + name,
			name + '.c',
			link_with: painter_rig,
			dependencies: [sprite_stage, damage_egl, gles, libdl],
		),
		suite: 'egl',
		timeout: 300,
	)
endforeach
