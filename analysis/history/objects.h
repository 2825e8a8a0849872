/* The memory that a process's calls name, as a walk over them has met it so far. */
#ifndef CLC_ANALYSIS_HISTORY_OBJECTS_H
#define CLC_ANALYSIS_HISTORY_OBJECTS_H

#include "analysis/history/moves.h"
#include "base/address_map.h"
#include "base/dictionary.h"
#include "format/api/api.h"

#include <uthash.h>

struct kept_move {
    struct clc_move move;
    uint64_t address; /* of a mapping */
    struct kept_move *prev, *next;
};

/* An allocation, a view of one, or a command buffer. */
struct object {
    struct object *whole;         /* the allocation */
    struct clc_allocation record; /* if it is that itself */
    uint64_t offset;
    struct clc_image image;
    struct kept_move *moves;  /* an allocation's open mappings, or a command buffer's commands */
    struct object *next_view; /* from the allocation on */
    uint64_t id;
    UT_hash_handle hh;
};

struct objects {
    struct object *by_id;
    struct clc_address_map by_address;
};

/* One end of a command: `side` starts the names of its arguments. */
struct end {
    const char *side;
    struct object *object;
    uint64_t offset;
};

static inline struct object *object_at(const struct objects *objects, uint64_t address)
{
    return clc_address_map_find(&objects->by_address, address);
}

/* The argument whose name is `side` and then `name`, or else just `name`. */
const struct clc_value *sided_argument(const struct clc_call *call, const char *side,
                                       const char *name);
struct object *object_named(const struct objects *objects, const struct clc_value *value);
struct object *object_of(const struct objects *objects, uint64_t id);
struct object *object_add(struct objects *objects, uint64_t id);
/* With its views. `object` may be NULL. */
void objects_remove(struct objects *objects, struct object *object);
void objects_free(struct objects *objects);
CLC_CHECKED clc_status objects_add_allocation(struct objects *objects,
                                              const struct clc_allocation *allocation);
/* If the call made a sub-buffer, an image from other memory, or a buffer on SVM. */
CLC_CHECKED clc_status objects_add_view(struct objects *objects, const struct clc_call *call);
void objects_forget_address(struct objects *objects, const struct object *object);
struct end find_end(const struct objects *objects, const struct clc_call *call,
                    const struct clc_api_function *function, int parameter, const char *side);
/* An empty box, where the call makes no sense. */
struct clc_box box_of(const struct clc_call *call, const struct end *end, uint64_t pixel);
/* Of a copy that a struct describes. It leaves any other move alone. */
void find_described_boxes(const struct objects *objects, const struct clc_call *call,
                          const struct clc_api_function *function, struct clc_move *move);
/* Of a read by rows. */
void find_host_layout(const struct clc_call *call, uint64_t pixel, uint64_t layout[3]);

#endif
