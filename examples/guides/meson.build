# One short program for each guide in docs. The guide quotes its output.
guide_programs = {}
foreach name, need : {
	'desktop': damage,
	'fifo': damage,
	'immediate': damage_cairo,
	'sprites': damage_cairo,
	'stale': damage,
	'widgets': damage_cairo,
}
	if need.found()
		guide_programs += {name: executable(name, name + '.c', dependencies: need)}
	endif
endforeach
