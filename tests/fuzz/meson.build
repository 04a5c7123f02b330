# Each is the program fuzz-NAME, whose inputs are in corpus/NAME.
fuzz_targets = {}
fuzz_targets += {
	'region': {
		'sources': files('region/accumulators.c', 'region/algebra.c', 'region/small.c'),
	},
	'region-large': {
		'sources': files('region/accumulators.c', 'region/algebra.c', 'region/large.c'),
	},
	'history': {
		'sources': files('history/main.c', 'history/standalone.c', 'history/tracker.c'),
	},
	'trace': {
		'sources': files(
			'../trace/reader-transcript.c',
			'trace/bytes.c',
			'trace/log.c',
			'trace/main.c',
			'trace/rects.c',
		),
		'dependencies': [
			trace_reader,
			declare_dependency(compile_args: '-DTEST_DATA="@0@"'.format(meson.project_source_root() / 'tests/data')),
		],
	},
}

fuzz_targets += {
	'scene': {'sources': files('scene.c') + scene_fuzz_sources},
	'slow-scene': {'sources': files('../cost/scene_fixture.c', 'slow-scene.c'), 'metered': true},
	'surface': {'sources': files('surface.c') + surface_fuzz_sources},
	'list': {'sources': files('list.c') + list_random_sources},
}

fuzz_targets += {
	'atlas': {'sources': files('atlas.c') + atlas_fuzz_sources},
	'blit': {'sources': files('blit.c') + blit_fuzz_sources},
	'moves': {'sources': files('moves.c') + move_sources + viewer_sources},
	'sprite': {'sources': files('sprite.c') + sprite_fuzz_sources},
	'slow-layer': {'sources': files('slow-layer.c'), 'metered': true},
}

if is_variable('script_reader')
	fuzz_targets += {'script': {'sources': files('script.c'), 'dependencies': script_reader}}
endif

fuzz_engine = get_option('fuzz_engine')
fuzz_args = ['-DFUZZING']
if fuzz_engine == '-fsanitize=fuzzer'
	# Tracing the comparisons in the oracles' pixel loops would take most of the time.
	fuzz_args += '-fno-sanitize-coverage=trace-cmp'
endif
fuzz_headers = [
	check.partial_dependency(compile_args: true),
	damage.partial_dependency(compile_args: true, includes: true),
]
fuzz_support = declare_dependency(
	link_with: static_library(
		'fuzz-oracles',
		files('clipped.c', 'mapped.c', 'shape.c') + raster_sources,
		# These oracles need no coverage at all.
		c_args: fuzz_args + cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link'),
		include_directories: test_includes,
		dependencies: fuzz_headers,
	),
	link_whole: static_library(
		'fuzz-support',
		files('../support/bitmap.c', 'entry.c') + (fuzz_engine == '' ? files('replay.c') : []),
		c_args: fuzz_args,
		include_directories: test_includes,
		dependencies: fuzz_headers,
	),
	compile_args: fuzz_args,
	link_args: fuzz_engine.split(),
	include_directories: test_includes,
	dependencies: [fuzz_headers, libm],
)

# A metered target searches for slow inputs, and links the build of the core that counts its steps.
slow_support = [files('slow.c') + test_heap, damage_metered]

foreach name, target : fuzz_targets
	core = target.get('metered', false) ? slow_support : [[], damage]
	program = executable(
		'fuzz-' + name,
		target['sources'] + core[0],
		dependencies: [fuzz_support, core[1], target.get('dependencies', [])],
	)
	if fuzz_engine == ''
		corpus = meson.current_source_dir() / 'corpus' / name
		suites = target.get('metered', false) ? ['fuzz', 'cost'] : ['fuzz']
		test('corpus-' + name, program, args: corpus, suite: suites, timeout: 300)
	endif
endforeach
