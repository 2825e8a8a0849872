/* Joins a call's entry, its return and its function's description. */
#include "format/stream/reader_state.h"

static clc_status learn_function(struct clc_reader *reader, uint64_t id,
                                 const struct clc_function **function)
{
    struct clc_function found;
    if (reader->arena.total + reader->functions.arena.total > CLC_MAX_DECODED_SIZE)
        return reader_malformed(reader);
    clc_status status = clc_reader_find(reader, CLC_RECORD_FUNCTION, id, &reader->arena, &found);
    CLC_TRY(status.code == CLC_NOT_FOUND ? reader_malformed(reader) : status);
    struct clc_function *known = clc_dictionary_add(&reader->functions, &id, sizeof id);
    if (!known)
        return clc_no_memory();
    *known = found;
    *function = known;
    return clc_ok();
}

/* Values that the record ends before stay absent. */
static bool take_arguments(struct clc_bytes in, bool at_return, struct clc_arena *arena,
                           struct clc_call *call)
{
    for (size_t i = 0; i < call->function->parameter_count && in.size; i++)
        if (call->function->parameters[i].at_return == at_return &&
            !clc_take_value(&in, arena, &call->arguments[i]))
            return false;
    return true;
}

static bool take_return(const struct frame *returned, struct clc_arena *arena,
                        struct clc_call *call)
{
    struct clc_bytes in = returned->body;
    uint64_t status;
    if (!wire_take_varint(&in, &status))
        return false;
    call->returned = true;
    call->status = wire_unzigzag(status);
    call->end_ns = returned->time > call->start_ns ? returned->time : call->start_ns;
    if (call->function->result_type[0] && in.size && !clc_take_value(&in, arena, &call->result))
        return false;
    return take_arguments(in, true, arena, call);
}

clc_status reader_decode_call(struct clc_reader *reader, const struct frame *entry,
                              const struct frame *returned, uint32_t thread,
                              struct clc_arena *arena, struct clc_call *call)
{
    struct clc_bytes in = entry->body;
    uint64_t function;
    if (!wire_take_varint(&in, &function))
        return reader_malformed(reader);
    *call = (struct clc_call){
        .id = entry->id,
        .thread = thread,
        .function = clc_dictionary_find(&reader->functions, &function, sizeof function),
        .start_ns = entry->time,
        .end_ns = entry->time,
        .result.kind = CLC_VALUE_ABSENT};
    if (!call->function) {
        /* Another lookup may drop the block that the entry lies in. */
        if (!(in.data = clc_arena_copy(arena, in.data, in.size)))
            return clc_no_memory();
        CLC_TRY(learn_function(reader, function, &call->function));
    }
    call->arguments =
        clc_arena_array(arena, call->function->parameter_count, sizeof *call->arguments);
    if (!call->arguments)
        return clc_no_memory();
    for (size_t i = 0; i < call->function->parameter_count; i++)
        call->arguments[i].kind = CLC_VALUE_ABSENT;
    if (!take_arguments(in, false, arena, call))
        return reader_malformed(reader);
    struct frame found;
    if (!returned) {
        clc_status status =
            lookup_find(&reader->lookup, CLC_RECORD_RETURN, call->id, &found, &thread);
        if (clc_failed(status))
            return status.code == CLC_NOT_FOUND ? clc_ok() : status;
        returned = &found;
    }
    return take_return(returned, arena, call) ? clc_ok() : reader_malformed(reader);
}
