/* Circular lists whose links live inside their items. A head is a link of its own. */
#ifndef DMG_BASE_LIST_H
#define DMG_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct dmg_link {
	struct dmg_link *previous, *next;
};

/* The struct whose `member` is at `pointer`. */
#define DMG_OWNER(pointer, type, member) \
	((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void dmg_link_init(struct dmg_link *link) {
	link->previous = link->next = link;
}

/* For a head, whether the list is empty; for an item, whether it is in none. */
static inline bool dmg_link_is_alone(const struct dmg_link *link) {
	return link->next == link;
}

/* Harmless on a link that is alone. */
static inline void dmg_link_remove(struct dmg_link *link) {
	link->previous->next = link->next;
	link->next->previous = link->previous;
	dmg_link_init(link);
}

/* The link must be alone. Inserting after head->previous appends. */
static inline void dmg_link_insert_after(struct dmg_link *place, struct dmg_link *link) {
	link->previous = place;
	link->next = place->next;
	place->next->previous = link;
	place->next = link;
}

#endif
