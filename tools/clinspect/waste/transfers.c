#include "format/text/human.h"
#include "tools/clinspect/waste/detectors.h"

#include <uthash.h>

enum {
    PIECES = 6,
    MOST_HOLDERS = 50000,
    DEPARTED_SLOTS = 1 << 16,
    /* A flag or a counter often comes back as it went, and the app could not have known. */
    SMALLEST_ROUND_TRIP = 64,
    LARGEST_COMPARED_PART = 16 << 20,
};

/* Bytes that crossed to or from an allocation. */
struct piece {
    uint64_t offset;
    struct clc_content content; /* size 0: an empty slot */
    bool read_back;
    bool shaped;     /* a rectangle or an image region, whose extent in bytes is not known */
    uint64_t epoch;  /* the allocation still holds it if this is the current one */
    uint64_t device; /* 0 where the call names none */
};

struct holder {
    uint64_t allocation;
    struct piece pieces[PIECES];
    size_t next_piece;
    struct clc_content whole; /* after the last launch, where nothing has written since */
    uint64_t whole_epoch;
    UT_hash_handle hh;
};

/* A piece of an allocation that is gone. */
struct departed {
    struct clc_hash hash;
    bool read_back;
    uint64_t device;
};

static const uint64_t no_epoch = UINT64_MAX;

static struct holder *find_holder(struct transfers *transfers, uint64_t allocation)
{
    struct holder *holder;
    HASH_FIND(hh, transfers->holders, &allocation, sizeof allocation, holder);
    return holder;
}

static struct holder *add_holder(struct transfers *transfers, uint64_t allocation)
{
    struct holder *holder = find_holder(transfers, allocation);
    if (holder || !allocation || HASH_COUNT(transfers->holders) >= MOST_HOLDERS ||
        !(holder = calloc(1, sizeof *holder)))
        return holder;
    holder->allocation = allocation;
    HASH_ADD(hh, transfers->holders, allocation, sizeof allocation, holder);
    if (holder->hh.tbl)
        return holder;
    free(holder);
    return NULL;
}

/* Something wrote to the allocation for certain, or only perhaps. */
static void lose_track(struct holder *holder, bool for_certain)
{
    holder->whole.size = 0;
    for (size_t i = 0; i < PIECES; i++) {
        holder->pieces[i].epoch = no_epoch;
        if (for_certain)
            holder->pieces[i].content.size = 0;
    }
}

static bool overlap(const struct piece *a, const struct piece *b)
{
    return a->shaped || b->shaped ||
           (a->offset < b->offset + b->content.size && b->offset < a->offset + a->content.size);
}

static struct piece *find_piece(struct holder *holder, const struct piece *wanted)
{
    for (struct piece *piece = holder->pieces; piece < holder->pieces + PIECES; piece++)
        if (piece->offset == wanted->offset && piece->shaped == wanted->shaped &&
            clc_content_equal(&piece->content, &wanted->content))
            return piece;
    return NULL;
}

static bool whole_holds(const struct holder *holder, const struct clc_reader *reader,
                        const struct piece *piece)
{
    uint64_t size = piece->content.size;
    if (size >= holder->whole.size)
        return clc_content_equal(&holder->whole, &piece->content);
    void *part = piece->shaped || size > LARGEST_COMPARED_PART ? NULL : malloc(size);
    bool held =
        part &&
        !clc_failed(clc_reader_content(reader, &holder->whole, piece->offset, size, part)) &&
        clc_hash_equal(clc_content_of(part, size).root.hash, piece->content.root.hash);
    free(part);
    return held;
}

static struct departed *departed_slot(const struct transfers *transfers, const struct piece *piece)
{
    return &transfers->departed[piece->content.root.hash.low % DEPARTED_SLOTS];
}

static bool classify(struct transfers *transfers, struct holder *holder,
                     const struct clc_reader *reader, const struct piece *piece,
                     enum finding_kind *kind)
{
    const struct piece *same = find_piece(holder, piece);
    bool large = piece->content.size >= SMALLEST_ROUND_TRIP;
    *kind = FINDING_ROUND_TRIP;
    if (piece->read_back)
        return large && same && !same->read_back;
    if ((same && same->epoch == transfers->epoch) ||
        (holder->whole_epoch == transfers->epoch && whole_holds(holder, reader, piece))) {
        *kind = FINDING_REDUNDANT_UPLOAD;
        return true;
    }
    const struct departed *gone = transfers->departed ? departed_slot(transfers, piece) : NULL;
    if (!same && !(gone && clc_hash_equal(gone->hash, piece->content.root.hash)))
        return false;
    /* Each device needs its own copy. */
    if (!same && gone->device && piece->device && gone->device != piece->device)
        return false;
    if (!(same ? same->read_back : gone->read_back))
        *kind = FINDING_DUPLICATE_UPLOAD;
    return large;
}

static void remember(struct holder *holder, const struct piece *piece, bool changes_it)
{
    struct piece *slot = find_piece(holder, piece);
    for (size_t i = 0; changes_it && i < PIECES; i++)
        if (overlap(&holder->pieces[i], piece))
            holder->pieces[i] = (struct piece){0};
    if (changes_it)
        holder->whole.size = 0;
    *(slot ? slot : &holder->pieces[holder->next_piece++ % PIECES]) = *piece;
}

static void report(struct waste *waste, enum finding_kind kind, const struct clc_host_data *data,
                   const struct clc_command *command)
{
    struct clc_name name;
    struct clc_allocation allocation = {0};
    const char *subject;
    if (waste_find(waste, CLC_RECORD_NAME, data->allocation, &name)) {
        subject = clc_arena_printf(&waste->scratch, "'%s'", name.name);
    } else {
        waste_find(waste, CLC_RECORD_ALLOCATION, data->allocation, &allocation);
        subject =
            clc_arena_printf(&waste->scratch, "%s of %s",
                             allocation.kind == CLC_ALLOCATION_IMAGE ? "an image" : "a buffer",
                             clc_human_size(allocation.size).text);
    }
    bool timed = command && command->timed && command->end_ns >= command->start_ns;
    waste_report(waste, (struct finding){kind, subject ? subject : "", .bytes = data->content.size,
                                         .ns = timed ? command->end_ns - command->start_ns : 0,
                                         .call = data->id});
}

static void follow_data(struct transfers *transfers, struct waste *waste,
                        const struct clc_call *call, const struct clc_host_data *data,
                        const struct clc_command *command)
{
    struct holder *holder = add_holder(transfers, data->allocation);
    if (!holder || !data->content.size)
        return;
    struct piece piece = {data->offset,     data->content,
                          data->read_back,  clc_call_argument(call, "region") != NULL,
                          transfers->epoch, command ? command->device : 0};
    enum finding_kind kind;
    bool wasted = classify(transfers, holder, waste->timeline->reader, &piece, &kind);
    /* A mapping moves no bytes where the device shares the host's memory. */
    bool copies = command ? command->kind == CLC_COMMAND_WRITE || command->kind == CLC_COMMAND_READ
                          : call->result.kind == CLC_VALUE_OBJECT;
    if (wasted && copies)
        report(waste, kind, data, command);
    remember(holder, &piece, !data->read_back && !(wasted && kind == FINDING_REDUNDANT_UPLOAD));
}

static bool find_for_call(struct waste *waste, enum clc_kind kind, struct id_gap *gap,
                          uint64_t call, void *record)
{
    if (call < gap->first || call > gap->next) {
        gap->first = call;
        if (!clc_reader_next_id(waste->timeline->reader, kind, call, &gap->next))
            gap->next = UINT64_MAX;
    }
    return call == gap->next && waste_find(waste, kind, call, record);
}

void transfers_call(struct transfers *transfers, struct waste *waste, const struct clc_call *call)
{
    struct clc_command command;
    struct clc_host_data data;
    bool has_command =
        find_for_call(waste, CLC_RECORD_COMMAND, &transfers->no_command, call->id, &command);
    bool has_data =
        find_for_call(waste, CLC_RECORD_HOST_DATA, &transfers->no_data, call->id, &data);
    if (has_data)
        follow_data(transfers, waste, call, &data, has_command ? &command : NULL);
    if (!has_command || (has_data && !data.read_back))
        return;
    struct holder *target = find_holder(transfers, command.target);
    if (target && command.kind != CLC_COMMAND_MAP && command.kind != CLC_COMMAND_MIGRATE)
        lose_track(target, true);
    /* A command buffer or a native kernel does not say what it wrote. */
    if (command.kind == CLC_COMMAND_OTHER &&
        (clc_call_argument(call, "command_buffer") || clc_call_argument(call, "user_func")))
        transfers->epoch++;
}

void transfers_launch(struct transfers *transfers, const struct clc_launch_view *view)
{
    if (!view || *view->launch.reason || view->launch.domain != CLC_DOMAIN_OPENCL) {
        transfers->epoch++;
        return;
    }
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        struct holder *holder = add_holder(transfers, memory->allocation.id);
        bool known = view->has_inputs && view->has_outputs;
        if (!holder)
            continue;
        if (!known || !clc_content_equal(&memory->before.content, &memory->after))
            lose_track(holder, known);
        holder->whole = memory->after;
        holder->whole_epoch = transfers->epoch;
    }
}

void transfers_release(struct transfers *transfers, uint64_t allocation)
{
    struct holder *holder = find_holder(transfers, allocation);
    if (!holder)
        return;
    if (!transfers->departed)
        transfers->departed = calloc(DEPARTED_SLOTS, sizeof *transfers->departed);
    for (const struct piece *piece = holder->pieces;
         transfers->departed && piece < holder->pieces + PIECES; piece++)
        if (piece->content.size)
            *departed_slot(transfers, piece) =
                (struct departed){piece->content.root.hash, piece->read_back, piece->device};
    HASH_DEL(transfers->holders, holder);
    free(holder);
}

void transfers_free(struct transfers *transfers)
{
    struct holder *holder = transfers->holders;
    HASH_CLEAR(hh, transfers->holders);
    for (struct holder *next; holder; holder = next) {
        next = holder->hh.next;
        free(holder);
    }
    free(transfers->departed);
}
