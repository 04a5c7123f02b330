/* Makes, finds and frees records. A list holds at most one for each view, so it is searched. */
#include "scene/record.h"

bool dmg_record_present(struct dmg_record *record, enum dmg_presentation presentation) {
	const bool is_change = record->presentation != presentation;
	record->view->presented_count -= record->presentation != DMG_PRESENT_COMPOSITED;
	record->view->presented_count += presentation != DMG_PRESENT_COMPOSITED;
	record->presentation = presentation;
	return is_change;
}

static void free_record(struct dmg_record *record) {
	dmg_record_present(record, DMG_PRESENT_COMPOSITED);
	dmg_list_remove(&record->observer.link);
	dmg_list_remove(&record->view_link);
	free(record);
}

static void handle_surface_event(struct dmg_surface_observer *observer,
	enum dmg_surface_event event, const struct dmg_commit *commit) {
	(void)commit;
	if (event == DMG_SURFACE_DESTROYED) {
		free_record(dmg_container_of(observer, struct dmg_record, observer));
	}
}

static struct dmg_record *find(const struct dmg_view *view, const struct dmg_list *list) {
	for (struct dmg_list *link = list->previous; link != list; link = link->previous) {
		struct dmg_surface_observer *observer =
			dmg_container_of(link, struct dmg_surface_observer, link);
		if (observer->notify != handle_surface_event) {
			continue;
		}
		struct dmg_record *record = dmg_container_of(observer, struct dmg_record, observer);
		if (record->view == view) {
			return record;
		}
	}
	return NULL;
}

static struct dmg_record *find_or_add(
	struct dmg_view *view, struct dmg_list *list, struct dmg_surface *surface) {
	struct dmg_record *record = find(view, list);
	if (record != NULL || (record = malloc(sizeof(*record))) == NULL) {
		return record;
	}
	*record = (struct dmg_record){
		.observer.notify = handle_surface_event, .view = view, .surface = surface};
	// A surface's first observer must stay a node: see dmg_scene_trim_leaves().
	dmg_list_insert(list->previous, &record->observer.link);
	dmg_list_insert(view->records.previous, &record->view_link);
	return record;
}

struct dmg_record *dmg_record_for_node(struct dmg_view *view, struct dmg_node *node) {
	return find_or_add(view, &node->records, NULL);
}

struct dmg_record *dmg_record_for_surface(struct dmg_view *view, struct dmg_surface *surface) {
	return find_or_add(view, dmg_surface_observers(surface), surface);
}

void dmg_node_free_records(struct dmg_node *node) {
	for (struct dmg_list *link = node->records.next; link != &node->records;) {
		struct dmg_record *record = dmg_container_of(link, struct dmg_record, observer.link);
		link = link->next;
		free_record(record);
	}
}

void dmg_view_free_records(struct dmg_view *view) {
	for (struct dmg_list *link = view->records.next; link != &view->records;) {
		struct dmg_record *record = dmg_container_of(link, struct dmg_record, view_link);
		link = link->next;
		free_record(record);
	}
}

static enum dmg_presentation higher(enum dmg_presentation so_far, const struct dmg_record *record) {
	return record != NULL && record->presentation > so_far ? record->presentation : so_far;
}

enum dmg_presentation dmg_leaf_presentation(
	const struct dmg_view *view, const struct dmg_node *leaf) {
	enum dmg_presentation presentation = DMG_PRESENT_COMPOSITED;
	if (leaf->kind == DMG_NODE_CONTENT && leaf->parent != NULL && leaf->parent->surface != NULL) {
		presentation =
			higher(presentation, find(view, dmg_surface_observers(leaf->parent->surface)));
	}
	for (const struct dmg_node *node = leaf; node != NULL; node = node->parent) {
		presentation = higher(presentation, find(view, &node->records));
	}
	return presentation;
}
