/* Memory at its recorded address comes in whole granules, so a kernel that strays to a neighbour
 * which was not saved meets no fault. What lies around a job's memory gets a known value instead.
 */
#include "base/sort.h"
#include "replay/engine/job_state.h"

#include <string.h>

/* The set of addresses that share a granule with the job's memory. */
static clc_status list_gaps(const struct clc_job *job, struct clc_buffer *gaps)
{
    const uint64_t granule = job->context->backend->granule;
    struct clc_buffer list = {0}, own = {0};
    for (size_t i = 0; granule && i < job->view->memory_count; i++) {
        const struct clc_resident *resident = job->residents[i];
        if (!clc_resident_has_moved(resident))
            clc_buffer_append(&list,
                              &(struct clc_span){resident->memory.address, resident->memory.size},
                              sizeof(struct clc_span));
    }
    clc_sort(&list, sizeof(struct clc_span), clc_by_first_number);
    for (size_t i = 0; i < clc_span_count(&list); i++) {
        struct clc_span span = clc_spans(&list)[i];
        uint64_t first = span.offset - span.offset % granule, end = span.offset + span.size;
        clc_spans_add(&own, span.offset, span.size);
        clc_spans_add(gaps, first, end - first + -end % granule);
    }
    own.failed |= list.failed;
    clc_spans_remove(gaps, &own);
    clc_buffer_free(&list);
    clc_buffer_free(&own);
    return clc_buffer_status(gaps);
}

static void distrust_neighbours(struct clc_context *context, const struct clc_buffer *gaps)
{
    for (struct clc_resident *other = context->residents; gaps->size && other;
         other = other->hh.next)
        if (other->scanned && clc_spans_fill(clc_spans(gaps), clc_span_count(gaps),
                                             other->memory.address, other->memory.size, NULL, 0))
            other->scanned = false;
}

/* Fills them with the job's `surrounding`, unless there is an `intact` to tell whether they hold
 * it.
 */
static clc_status visit(struct clc_job *job, bool *intact)
{
    struct clc_context *context = job->context;
    uint8_t *window = context->session->window;
    struct clc_buffer gaps = {0};
    clc_status status;
    CLC_TRY_CLEANUP(list_gaps(job, &gaps));
    distrust_neighbours(context, &gaps);
    for (size_t i = 0; i < clc_span_count(&gaps); i++) {
        const struct clc_memory gap = {.address = clc_spans(&gaps)[i].offset,
                                       .size = clc_spans(&gaps)[i].size};
        for (uint64_t done = 0; done < gap.size; done += CLC_WINDOW_SIZE) {
            size_t size = clc_window_at(gap.size, done);
            if (!intact) {
                CLC_TRY_CLEANUP(context->backend->write(context->handle, &gap, done, size,
                                                        memset(window, job->surrounding, size)));
                continue;
            }
            CLC_TRY_CLEANUP(context->backend->read(context->handle, &gap, done, size, window));
            *intact &= window[0] == job->surrounding && memcmp(window, window + 1, size - 1) == 0;
        }
    }
cleanup:
    clc_buffer_free(&gaps);
    return status;
}

clc_status clc_job_surround(struct clc_job *job)
{
    return visit(job, NULL);
}

clc_status clc_job_stayed_inside(struct clc_job *job, bool *inside)
{
    *inside = true;
    return visit(job, inside);
}
