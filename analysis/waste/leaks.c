/* The Khronos and Level Zero APIs both say in a function's name what it does to a reference. */
#include "analysis/waste/detectors.h"

#include <uthash.h>

enum {
    MOST_OBJECTS = 500000
};

struct held_object {
    uint64_t id, call, references;
    const char *type; /* the reader's */
    UT_hash_handle hh;
};

static struct held_object *find(const struct leaks *leaks, uint64_t id)
{
    struct held_object *object;
    HASH_FIND(hh, leaks->objects, &id, sizeof id, object);
    return object;
}

static void add_created(struct leaks *leaks, const struct clc_value *value, const char *type,
                        uint64_t call)
{
    for (size_t i = 0; value->kind == CLC_VALUE_LIST && i < value->item_count; i++)
        add_created(leaks, &value->items[i], type, call);
    if (value->kind != CLC_VALUE_OBJECT || HASH_COUNT(leaks->objects) >= MOST_OBJECTS ||
        find(leaks, value->number))
        return;
    struct held_object *object = malloc(sizeof *object);
    if (!object)
        return;
    *object = (struct held_object){value->number, call, 1, .type = type};
    HASH_ADD(hh, leaks->objects, id, sizeof object->id, object);
    if (!object->hh.tbl)
        free(object);
}

static void count_reference(struct leaks *leaks, const struct clc_call *call)
{
    const char *name = call->function->name;
    if (call->function->parameter_count != 1 || call->arguments[0].kind != CLC_VALUE_OBJECT)
        return;
    struct held_object *object = find(leaks, call->arguments[0].number);
    if (object && strstr(name, "Retain")) {
        object->references++;
    } else if (object && (strstr(name, "Release") || strstr(name, "Destroy")) &&
               --object->references == 0) {
        HASH_DEL(leaks->objects, object);
        free(object);
    }
}

void leaks_call(struct leaks *leaks, const struct clc_call *call)
{
    const struct clc_function *function = call->function;
    if (!call->returned || call->status != 0 || strstr(function->name, "Get"))
        return;
    /* CUDA's runtime never unloads its modules, nor ends the context that it retains. */
    if (CLC_FUNCTION_DOMAIN(function->id) == CLC_DOMAIN_CUDA && !strstr(function->name, "Create") &&
        !strstr(function->name, "Destroy"))
        return;
    count_reference(leaks, call);
    add_created(leaks, &call->result, function->result_type, call->id);
    for (size_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].at_return)
            add_created(leaks, &call->arguments[i], function->parameters[i].type, call->id);
}

/* Memory that an app holds by its address is no object, and ends with a free record. */
static void report_pointers(struct waste *waste)
{
    struct clc_reader *reader = waste->timeline->reader;
    struct clc_allocation allocation;
    struct clc_free end;
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_ALLOCATION, id, &id); id++) {
        clc_arena_reset(&waste->scratch);
        if (!waste_find(waste, CLC_RECORD_ALLOCATION, id, &allocation) ||
            allocation.kind < CLC_ALLOCATION_SVM || allocation.kind > CLC_ALLOCATION_USM_SHARED ||
            waste_find(waste, CLC_RECORD_FREE, id, &end))
            continue;
        struct clc_call call;
        bool of_cuda = waste_find(waste, CLC_RECORD_ENTRY, allocation.call, &call) &&
                       CLC_FUNCTION_DOMAIN(call.function->id) == CLC_DOMAIN_CUDA;
        waste_report(waste, (struct finding){FINDING_LEAK,
                                             of_cuda                                 ? "CUdeviceptr"
                                             : allocation.kind == CLC_ALLOCATION_SVM ? "SVM"
                                                                                     : "USM",
                                             .bytes = allocation.size, .call = allocation.call});
    }
}

void leaks_report(struct leaks *leaks, struct waste *waste)
{
    for (const struct held_object *object = leaks->objects; object; object = object->hh.next) {
        struct clc_allocation allocation;
        clc_arena_reset(&waste->scratch);
        bool is_memory = waste_find(waste, CLC_RECORD_ALLOCATION, object->id, &allocation);
        waste_report(waste, (struct finding){FINDING_LEAK, object->type, .call = object->call,
                                             .bytes = is_memory ? allocation.size : 0});
    }
    report_pointers(waste);
}

void leaks_free(struct leaks *leaks)
{
    struct held_object *object = leaks->objects;
    HASH_CLEAR(hh, leaks->objects);
    for (struct held_object *next; object; object = next) {
        next = object->hh.next;
        free(object);
    }
}
