# How damage-check tells findings, which these tests make by hand.
if not is_variable('compositor') or not is_variable('live_support')
	subdir_done()
endif

results_folder = '../../tools/compositor/check'
results_sources = files('fixture.c')
foreach name : ['json.c', 'pictures.c', 'report.c', 'summary.c']
	results_sources += files(results_folder / name)
endforeach
results_dependencies = [compositor.partial_dependency(includes: true, compile_args: true), cli, live_support]
results_fixture = declare_dependency(
	link_with: static_library(
		'results-fixture',
		results_sources,
		include_directories: [include_directories(results_folder), private_includes],
		dependencies: results_dependencies,
	),
	include_directories: include_directories(results_folder),
	dependencies: results_dependencies,
)

foreach name : ['words', 'report']
	test(
		'results-' + name,
		executable('test-results-' + name, name + '.c', dependencies: results_fixture),
		suite: 'unit',
		timeout: 300,
	)
endforeach
