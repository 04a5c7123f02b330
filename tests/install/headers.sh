#!/usr/bin/env bash
# Compiles each public header on its own, included twice to test its include guard.
# Usage: headers.sh INCLUDE_DIR 'HEADERS TO SKIP' COMPILER [FLAG...]
set -euo pipefail

include_dir=$1
skipped=$2
shift 2

compiled=0
for path in "$include_dir"/damage/*.h; do
	header=${path##*/}
	if [[ " $skipped " == *" $header "* ]]; then
		continue
	fi
	echo "$header"
	printf '#include <damage/%s>\n' "$header" "$header" |
		"$@" -I "$include_dir" -Wall -Wextra -Wconversion -Wshadow -Wundef -pedantic -Werror \
			-fsyntax-only -
	compiled=$((compiled + 1))
done
((compiled > 0))

# A macro is compiled only where it is used.
"$@" -I "$include_dir" -Wall -Wextra -Wconversion -pedantic -Werror -fsyntax-only - <<'END'
#include <damage/accumulator.h>
uint32_t use(struct dmg_accumulator *damage, uint32_t cost) {
	dmg_accumulator_cover(damage, DMG_BUDGET(4, cost));
	dmg_accumulator_cover(damage, DMG_COMPOSITOR_BUDGET);
	return DMG_GL_REPAINT_BUDGET.max_boxes + DMG_GL_MESH_BUDGET.box_cost;
}
#ifdef __cplusplus
dmg_budget from_ints(int boxes, int cost) {
	return DMG_BUDGET(boxes, cost);
}
#endif
END
