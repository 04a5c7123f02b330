/* Circular lists whose links live inside their items. A head is a link of its own. */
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

/* For a head, whether the list is empty; for an item, whether it is in none. */
static inline bool dmg_list_empty(const struct dmg_list *link) {
	return link->next == link;
}

/* Harmless on a link that is alone. */
static inline void dmg_list_remove(struct dmg_list *link) {
	link->previous->next = link->next;
	link->next->previous = link->previous;
	dmg_list_init(link);
}

/* The link must be alone. Inserting after head->previous appends. */
static inline void dmg_list_insert(struct dmg_list *place, struct dmg_list *link) {
	link->previous = place;
	link->next = place->next;
	place->next->previous = link;
	place->next = link;
}

#endif
