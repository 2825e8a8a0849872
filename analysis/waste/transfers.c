#include "analysis/waste/detectors.h"
#include "analysis/waste/holders.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEPARTED_SLOTS = 1 << 16,
    /* A flag or a counter often comes back as it went, and the app could not have known. */
    SMALLEST_ROUND_TRIP = 64,
};

/* A piece of an allocation that is gone. */
struct departed {
    struct clc_hash hash;
    bool read_back;
    uint64_t device;
};

static struct departed *departed_slot(const struct transfers *transfers, const struct piece *piece)
{
    return &transfers->departed[piece->content.root.hash.low % DEPARTED_SLOTS];
}

static bool classify(struct transfers *transfers, struct holder *holder,
                     const struct clc_reader *reader, const struct piece *piece,
                     enum finding_kind *kind)
{
    const struct piece *same = holder_find_piece(holder, piece);
    bool large = piece->content.size >= SMALLEST_ROUND_TRIP;
    *kind = FINDING_ROUND_TRIP;
    if (piece->read_back && same && same->read_back)
        *kind = FINDING_DUPLICATE_READ_BACK;
    if (piece->read_back)
        return large && same;
    if ((same && same->epoch == transfers->epoch) ||
        (holder->whole_epoch == transfers->epoch && holder_whole_holds(holder, reader, piece))) {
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

static void report(struct waste *waste, enum finding_kind kind, const struct clc_host_data *data,
                   const struct clc_command *command)
{
    struct clc_name name;
    const char *subject = waste_find(waste, CLC_RECORD_NAME, data->allocation, &name)
                              ? clc_arena_printf(&waste->scratch, "'%s'", name.name)
                              : "device memory";
    bool timed = command && command->timed && command->end_ns >= command->start_ns;
    waste_report(waste, (struct finding){kind, subject ? subject : "", .bytes = data->content.size,
                                         .ns = timed ? command->end_ns - command->start_ns : 0,
                                         .call = data->id});
}

void transfers_move(struct transfers *transfers, const struct clc_move *move)
{
    struct holder *target = holders_find(&transfers->holders, move->target.allocation);
    bool uploads = move->kind == CLC_COMMAND_WRITE || move->kind == CLC_COMMAND_UNMAP;
    transfers->epoch += move->kind == CLC_COMMAND_OTHER;
    if (uploads || move->kind == CLC_COMMAND_READ || move->kind == CLC_COMMAND_MAP) {
        transfers->box = uploads ? move->target : move->source;
        transfers->box_call = move->call + 1;
    }
    if (target && !uploads) {
        holder_overwrite(target, &move->target);
        transfers->written_call = move->call + 1;
    }
}

static void follow_data(struct transfers *transfers, struct waste *waste,
                        const struct clc_call *call, const struct clc_host_data *data,
                        const struct clc_command *command)
{
    struct holder *holder = holders_add(&transfers->holders, data->allocation);
    if (!holder || !data->content.size)
        return;
    struct piece piece = {clc_flat_box(data->allocation, data->offset, data->content.size),
                          data->content, data->read_back, transfers->epoch,
                          command ? command->device : 0};
    if (transfers->box_call == call->id + 1 && transfers->box.size == data->content.size)
        piece.box = transfers->box;
    enum finding_kind kind;
    bool wasted = classify(transfers, holder, waste->timeline->reader, &piece, &kind);
    /* A mapping moves no bytes where the device shares the host's memory. */
    bool copies = command ? command->kind == CLC_COMMAND_WRITE || command->kind == CLC_COMMAND_READ
                          : call->result.kind == CLC_VALUE_OBJECT;
    if (wasted && copies)
        report(waste, kind, data, command);
    holder_remember(holder, &piece,
                    !data->read_back && !(wasted && kind == FINDING_REDUNDANT_UPLOAD));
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
    /* An upload whose bytes are not known, or a command of which only the target is. */
    struct holder *target = has_command ? holders_find(&transfers->holders, command.target) : NULL;
    if (target && !(has_data && !data.read_back) && transfers->written_call != call->id + 1 &&
        command.kind != CLC_COMMAND_MAP && command.kind != CLC_COMMAND_MIGRATE)
        holder_lose_track(target, true);
}

static struct clc_span around_unwritten(const struct clc_version *version)
{
    if (version->unwritten_count == 0)
        return (struct clc_span){0};
    const struct clc_span *first = version->unwritten, *last = first + version->unwritten_count - 1;
    return (struct clc_span){first->offset, last->offset + last->size - first->offset};
}

void transfers_launch(struct transfers *transfers, const struct clc_launch_view *view)
{
    if (!view || *view->launch.reason || !clc_api_facts(view->launch.domain)->saves_memory) {
        transfers->epoch++;
        return;
    }
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        struct holder *holder = holders_add(&transfers->holders, memory->allocation.id);
        bool known = view->has_inputs && view->has_outputs;
        if (!holder)
            continue;
        if (!known || clc_memory_changed(memory))
            holder_lose_track(holder, known);
        holder->whole = memory->after;
        holder->unwritten = around_unwritten(&memory->before);
        holder->whole_epoch = transfers->epoch;
    }
}

void transfers_release(struct transfers *transfers, uint64_t allocation)
{
    struct holder *holder = holders_find(&transfers->holders, allocation);
    if (!holder)
        return;
    if (!transfers->departed)
        transfers->departed = calloc(DEPARTED_SLOTS, sizeof *transfers->departed);
    for (const struct piece *piece = holder->pieces;
         transfers->departed && piece < holder->pieces + PIECES; piece++)
        if (piece->content.size)
            *departed_slot(transfers, piece) =
                (struct departed){piece->content.root.hash, piece->read_back, piece->device};
    holders_remove(&transfers->holders, holder);
}

void transfers_free(struct transfers *transfers)
{
    holders_free(&transfers->holders);
    free(transfers->departed);
}
