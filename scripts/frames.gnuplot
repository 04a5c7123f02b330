# The plot of docs/performance.md. A line of curve.txt has the share that moves, the count, a
# painter's name, and the seconds of a frame in DMG_PAINT_AUTO and by that painter.
set terminal pngcairo size 960,420 font "DejaVu Sans,10"
set multiplot layout 1,2 margins 0.08,0.96,0.12,0.92 spacing 0.05
set logscale xy
set xrange [100:100000]
set yrange [0.1:100000]
set xtics ("100" 100, "1,000" 1000, "10,000" 10000, "100,000" 100000)
set ytics ("0.1 µs" 0.1, "1 µs" 1, "10 µs" 10, "100 µs" 100, "1 ms" 1000, "10 ms" 10000, "100 ms" 1e5)
set grid linetype 1 linecolor "#e4e4e4"
unset mxtics
set xlabel "particles"
set key bottom right opaque

array painters[5] = ["pixman full", "pixman erase", "our full", "our erase", "our damage"]
array colors[5] = ["#0072b2", "#009e73", "#0072b2", "#009e73", "#e69f00"]
count(name) = $1 == moving && strcol(3) eq name ? $2 : NaN
set datafile missing NaN

do for [moving in "100 1"] {
	set title moving . "% moving"
	plot "curve.txt" using (count("our full")):($4 * 1e6) \
			with lines linewidth 5 linecolor "#d55e00" title "our auto", \
		for [i = 1:5] "" using (count(painters[i])):($5 * 1e6) \
			with lines linewidth 2 dashtype 1 + (i <= 2) linecolor rgb colors[i] title painters[i]
	set format y ""
	set ytics autofreq
	unset mytics
	unset key
}
unset multiplot
