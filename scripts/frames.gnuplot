# The plot of docs/performance.md. Each line of curve.txt has the percentage of moving particles,
# their count, a painter's name, and the seconds of a frame in DMG_PAINT_AUTO and by that painter.
set terminal pngcairo size 960,480 font "DejaVu Sans,10"
set multiplot layout 1,2 margins 0.08,0.96,0.21,0.93 spacing 0.05
set logscale xy
set xrange [99:100000]
set yrange [0.1:100000]
set xtics ("100" 100, "1,000" 1000, "10,000" 10000, "100,000" 100000)
set ytics ("0.1 µs" 0.1, "1 µs" 1, "10 µs" 10, "100 µs" 100, "1 ms" 1000, "10 ms" 10000, "100 ms" 1e5)
set grid linetype 1 linecolor "#e4e4e4"
unset mxtics
set xlabel "particles"
unset key

# The colour shows the strategy, and the dashes show the implementation.
full = "#0072b2"
erase = "#009e73"
damage = "#e69f00"
array painters[8] = ["our full", "our erase", "our damage", "C full", "C erase", "dirty cells", \
	"pixman full", "pixman erase"]
array colors[8] = [full, erase, damage, full, erase, damage, full, erase]
array dashes[8] = [1, 1, 1, 3, 3, 3, 2, 2]
count(name) = $1 == moving && strcol(3) eq name ? $2 : NaN
set datafile missing NaN

do for [moving in "100 1"] {
	set title moving . "% moving"
	# Dirty cells are measured only with 1% moving.
	plot "curve.txt" using (count("our full")):($4 * 1e6) \
			with lines linewidth 5 linecolor "#d55e00" title "our auto", \
		for [i = 1:8] "" using (count(painters[i])):($5 * 1e6) \
			with lines linewidth 2 dashtype dashes[i] linecolor rgb colors[i] title painters[i]
	set format y ""
	set ytics autofreq
	unset mytics
	set key at screen 0.52, 0.01 center bottom vertical maxrows 2
}
unset multiplot
