/* Inside trace replay: a table from ids to zeroed values that an arena owns. It starts as NULL. */
#ifndef CLC_REPLAY_TRACE_IDS_H
#define CLC_REPLAY_TRACE_IDS_H

#include "base/arena.h"

#include <stdint.h>

struct clc_id_entry;

/* The id's value, which is made if it is new. NULL: out of memory. */
void *clc_ids_add(struct clc_id_entry **table, uint64_t id, size_t size, struct clc_arena *arena);
void *clc_ids_find(struct clc_id_entry *table, uint64_t id);
void clc_ids_clear(struct clc_id_entry **table);

#endif
