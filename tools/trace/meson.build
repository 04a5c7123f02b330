subdir('read')

damage_trace = executable(
	'damage-trace',
	'catalog.c',
	'distribution.c',
	'dump.c',
	'format.c',
	'main.c',
	'options.c',
	'progress.c',
	'repaint.c',
	'report.c',
	'selection.c',
	'spool.c',
	'stats.c',
	backend_cairo.found() ? ['atomic_write.c', 'heat.c', 'heatmap.c', 'plot.c'] : ['no-heatmap.c'],
	include_directories: private_includes,
	dependencies: [damage, cli, trace_reader, backend_cairo, libm],
	build_by_default: with_tools,
	install: with_tools,
	install_rpath: program_run_path,
)
