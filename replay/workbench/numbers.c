#include "replay/workbench/numbers.h"

#include "replay/engine/job_state.h"
#include "replay/workbench/junk.h"

#include <string.h>

/* What takes their place. Any one number may be no fit input, and so make the same again. */
enum stand_in {
    SMALL,
    NEGATIVE,
    LARGE,
    NEIGHBOUR,
    STAND_INS
};

struct cleaning {
    enum clc_special kind;
    bool by_neighbour;
    uint8_t *bytes;       /* of an allocation */
    const uint8_t *again; /* where given, one that this has too stays */
    uint8_t numbers[CLC_SCALAR_POINTER][sizeof(double)];
};

static struct cleaning cleaning_for(enum clc_special kind, enum stand_in stand_in)
{
    struct cleaning how = {.kind = kind, .by_neighbour = stand_in == NEIGHBOUR};
    for (enum clc_scalar scalar = CLC_SCALAR_HALF; scalar <= CLC_SCALAR_FLOAT8_E5M2; scalar++) {
        struct clc_type type;
        clc_type_of_scalar(scalar, 1, &type);
        const char *large = type.size == 1 ? "240" : type.size == 2 ? "6e4" : "1e18";
        const char *text = stand_in == LARGE ? large : stand_in == NEGATIVE ? "-2" : "0.375";
        clc_ignore(clc_item_parse(&type, text, how.numbers[scalar]));
    }
    return how;
}

static void clean(const struct clc_member *member, uint64_t offset, void *context)
{
    struct cleaning *how = context;
    enum clc_special kind = clc_special_of(member, clc_element_bits(member, how->bytes + offset));
    if (kind == CLC_SPECIALS && how->by_neighbour)
        memcpy(how->numbers[member->scalar], how->bytes + offset, member->size);
    if (kind == how->kind &&
        !(how->again &&
          clc_special_of(member, clc_element_bits(member, how->again + offset)) == kind))
        memcpy(how->bytes + offset, how->numbers[member->scalar], member->size);
}

/* Cleans the job's own memory, with `mirror` for room; or with `again`, cleans `mirror`. */
static clc_status clean_arrays(struct clc_job *job, struct clc_judge *judge, struct cleaning how,
                               struct clc_mirror *mirror, const struct clc_mirror *again)
{
    for (size_t i = 0; i < judge->count; i++) {
        struct clc_elements elements = clc_judge_elements(judge, judge->arrays[i].operand);
        struct clc_span span = elements.span;
        size_t memory = (size_t)(elements.operand.memory - job->view->memory);
        how.bytes = mirror->bytes[memory];
        how.again = again ? again->bytes[memory] : NULL;
        if (!again)
            CLC_TRY(clc_resident_read(job->residents[memory], (int64_t)span.offset, span.size,
                                      how.bytes + span.offset));
        clc_elements_visit(&elements, span, clc_member_is_float, clean, &how);
        if (!again)
            CLC_TRY(clc_resident_write(job->residents[memory], (int64_t)span.offset, span.size,
                                       how.bytes + span.offset));
    }
    return clc_ok();
}

clc_status clc_rule_out_spreading(struct clc_job *job, struct clc_judge *judge,
                                  enum clc_special kind, struct clc_mirror *before,
                                  struct clc_mirror *after, uint64_t usual_ns, bool *settled)
{
    struct clc_mirror again = {0};
    clc_status status;
    for (enum stand_in stand_in = 0; stand_in < STAND_INS; stand_in++) {
        struct cleaning how = cleaning_for(kind, stand_in);
        CLC_TRY_CLEANUP(clc_job_restore(job));
        CLC_TRY_CLEANUP(clean_arrays(job, judge, how, before, NULL));
        CLC_TRY_CLEANUP(clc_mirror_take(before, job));
        status = clc_run_cleaned(job, usual_ns, settled);
        clc_job_distrust(job);
        if (clc_failed(status) || !*settled)
            goto cleanup;
        CLC_TRY_CLEANUP(clc_mirror_take(&again, job));
        CLC_TRY_CLEANUP(clean_arrays(job, judge, how, after, &again));
    }
    status = clc_judge_launch(judge, job->view);
cleanup:
    clc_mirror_close(&again);
    return status;
}
