/* The pointers that callers and libraries keep on a node, each known by its destroy function. */
#include "scene/addon.h"

#include <stdlib.h>

struct dmg_addon {
	struct dmg_addon *next;
	dmg_destroy_function destroy;
	void *data;
};

static void remove_addon(struct dmg_addon **link) {
	struct dmg_addon *addon = *link;
	*link = addon->next;
	free(addon);
}

enum dmg_status dmg_node_set_addon(
	struct dmg_node *node, dmg_destroy_function destroy, void *data) {
	if (node == NULL || destroy == NULL || (node->is_dying && data != NULL)) {
		return DMG_ERROR_INVALID;
	}
	for (struct dmg_addon **link = &node->addons; *link != NULL; link = &(*link)->next) {
		if ((*link)->destroy == destroy) {
			(*link)->data = data;
			if (data == NULL) {
				remove_addon(link);
			}
			return DMG_OK;
		}
	}
	if (data != NULL) {
		struct dmg_addon *addon = malloc(sizeof(*addon));
		if (addon == NULL) {
			return DMG_ERROR_NO_MEMORY;
		}
		*addon = (struct dmg_addon){node->addons, destroy, data};
		node->addons = addon;
	}
	return DMG_OK;
}

void *dmg_node_addon(const struct dmg_node *node, dmg_destroy_function destroy) {
	const struct dmg_addon *addon = node->addons;
	while (addon != NULL && addon->destroy != destroy) {
		addon = addon->next;
	}
	return addon != NULL ? addon->data : NULL;
}

void dmg_node_destroy_addons(struct dmg_node *node) {
	while (node->addons != NULL) {
		const struct dmg_addon addon = *node->addons;
		remove_addon(&node->addons);
		addon.destroy(addon.data, node);
	}
}
