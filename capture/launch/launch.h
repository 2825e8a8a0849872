/* One kernel launch, from its enqueue until its records are written. It belongs to one thread at a
 * time. A backend describes it, and launch_run() runs it: unsaved, waited for, or ordered by gates.
 */
#ifndef CLC_CAPTURE_LAUNCH_LAUNCH_H
#define CLC_CAPTURE_LAUNCH_LAUNCH_H

#include "base/arena.h"
#include "base/process/listener.h"
#include "capture/launch/order/command.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/pointers.h"

/* What a kernel may do with addresses. It is a guess, and only decides where we look for them. */
enum {
    USES_KNOWN = 1 << 0,
    USES_STORED_POINTERS = 1 << 1, /* a member, or what a pointer points to, is a pointer */
    USES_FLOAT_MEMBERS = 1 << 2,
    USES_POINTER_CASTS = 1 << 3, /* of what may be an integer */
    USES_ADDRESS_AS_NUMBER = 1 << 4,
    USES_UNSEEN = 1 << 5,         /* there is no source to go by */
    USES_NO_HOST_MEMORY = 1 << 6, /* that is sure: its device has no access to it */
    USES_ANYTHING = USES_KNOWN | USES_POINTER_CASTS | USES_UNSEEN
};

struct launch {
    struct clc_arena arena;
    struct queue *queue; /* held */
    /* The backend's to fill in: in the record, the kernel, the sizes and any reason or caveat. */
    struct clc_launch record;
    const char *name;
    const char *symbol;        /* the name as mangled, which --kernel matches too; may be NULL */
    struct object *program;    /* held; may be NULL */
    const void *code;          /* for the backend alone */
    uint64_t *first_launch;    /* if its program has variables: the first to use them, plus 1 */
    unsigned pointer_uses;     /* USES_ANYTHING at first */
    uint64_t narrow_arguments; /* a bit for each whose type can hold no address */
    bool prints;               /* it may, so it is waited for while we listen */
    /* The engine's. */
    struct clc_command execution;
    struct allocation **reach; /* held */
    size_t reach_count;
    struct clc_buffer memory; /* behind `reach`; `failed` if any of its description was lost */
    const struct allocation **reached; /* the same as a hash set, once they are many */
    size_t reached_size;               /* a power of 2 */
    size_t direct_count;               /* the first so many are behind its arguments */
    size_t guessed_count;              /* and the last so many were found only by words in memory */
    uint64_t strays;                   /* its context's, with this one */
    struct ticket *ticket;
    struct clc_listener listener;
};

/* Describing it. `name` must outlast it. Its arguments are CLC_ARGUMENT_UNKNOWN. NULL: no memory.
 */
struct launch *launch_new(struct queue *queue, const char *name, size_t argument_count);
void launch_free(struct launch *launch);
/* An argument by value. One that is `untyped` is a pointer if it holds an allocation's address. */
void launch_set_value(struct launch *launch, size_t index, struct clc_bytes value, bool untyped);
/* False: the address is in no allocation. */
bool launch_set_pointer(struct launch *launch, size_t index, uint64_t address);
void launch_set_memory(struct launch *launch, size_t index, const struct memory *memory);
/* After the last argument: adds what the words in their values lead to. */
void launch_end_arguments(struct launch *launch);
/* Adds an allocation, if it is new and not NULL, and takes over the hold on it. */
void launch_reach(struct launch *launch, struct allocation *allocation);
bool launch_reaches(const struct launch *launch, const struct allocation *allocation);
/* A word that holds an allocation's address may be a pointer to it. It must be aligned, unless the
 * backend `allows_any_pointer`. */
void launch_reach_by_words(struct launch *launch, struct clc_bytes words);

/* Forwards its call, saves its memory if that is wanted, and frees it. */
void launch_run(struct launch *launch, struct api_call *call);
/* For one that the driver has taken in another way, so that it cannot be saved: gives it an id and
 * writes its record. `call` goes to the backend's `describe`. */
void launch_list(struct launch *launch, struct api_call *call);
/* Whether the user wants the memory of the launch that this would be. */
#define launch_is_wanted(launch) launch_is_wanted_later(launch, 0, 0)
/* The same if so many others came first, and so many of those had its name. */
bool launch_is_wanted_later(struct launch *launch, uint64_t launches, uint64_t namesakes);
/* order_enter() for all that it can reach. */
void launch_take_ticket(struct launch *launch, struct api_call *call, enum role role);
/* pending_add() for one that is not saved. */
void launch_leave_pending(struct launch *launch, struct api_call *call, struct fence *event);

/* The markers register here: copies the names of the ranges that hold this thread. */
extern size_t (*launch_open_ranges)(struct clc_arena *arena, const char ***names);

#endif
