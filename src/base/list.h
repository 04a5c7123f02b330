/* An intrusive, circular, doubly linked list, like wl_list. */
#ifndef DMG_BASE_LIST_H
#define DMG_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct dmg_list {
	struct dmg_list *previous, *next;
};

/* The struct whose `member` is at `pointer`. */
#define dmg_container_of(pointer, type, member) \
	((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void dmg_list_init(struct dmg_list *link) {
	link->previous = link->next = link;
}

/* For an item, whether it is in no list. */
static inline bool dmg_list_empty(const struct dmg_list *link) {
	return link->next == link;
}

/* Safe on an item that is in no list. */
static inline void dmg_list_remove(struct dmg_list *link) {
	link->previous->next = link->next;
	link->next->previous = link->previous;
	dmg_list_init(link);
}

/* The item must be in no list. Inserting after head->previous appends. */
static inline void dmg_list_insert(struct dmg_list *place, struct dmg_list *link) {
	link->previous = place;
	link->next = place->next;
	place->next->previous = link;
	place->next = link;
}

#endif
