foreach name : ['commands', 'links', 'names']
	test(
		'docs-' + name,
		find_program(name + '.sh'),
		args: meson.project_source_root(),
		depends: no_target,
		suite: 'docs',
	)
endforeach

if meson.is_cross_build()
	subdir_done()
endif

readme_source = custom_target(
	'readme.c',
	input: '../../README.md',
	output: 'readme.c',
	command: [find_program('block.sh'), 'c', '@INPUT@'],
	capture: true,
)
check_output = find_program('output.sh')
test(
	'docs-readme',
	check_output,
	args: [executable('readme', readme_source, dependencies: damage), files('../../README.md')],
	suite: 'docs',
)

guides = {
	'desktop': 'compositor',
	'fifo': 'surfaces',
	'immediate': 'immediate-mode',
	'renderer': 'regions',
	'sharing': 'screen-sharing',
	'sprites': 'sprites',
	'stale': 'debugging',
	'widgets': 'toolkit',
}
foreach name, program : get_variable('guide_programs', {})
	page = files('../../docs' / guides[name] + '.md')
	inputs = name == 'sprites' ? files('../../examples/guides/ball.png') : []
	test(
		'docs-guide-' + guides[name],
		check_output,
		args: [program, page, inputs],
		env: known_leaks_env,
		suite: 'docs',
	)
endforeach

foreach manual : manual_pages
	test(
		'docs-man-' + manual['name'],
		find_program('flags.sh'),
		args: [manual['program'], manual['page']],
		suite: 'docs',
	)
endforeach
