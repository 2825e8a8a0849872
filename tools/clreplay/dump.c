/* Writes a job's memory to files. For the worker. */
#include "tools/clreplay/save.h"

#include "analysis/data/operand.h"

#include <inttypes.h>
#include <stdlib.h>

#define PIECE_SIZE ((size_t)4 << 20)

clc_status dump_range(struct clc_job *job, uint64_t allocation, struct clc_span span, FILE *file)
{
    uint8_t *piece = malloc(span.size < PIECE_SIZE ? span.size + 1 : PIECE_SIZE);
    if (!piece)
        return clc_no_memory();
    clc_status status = clc_ok();
    for (uint64_t done = 0; done < span.size && !ferror(file); done += PIECE_SIZE) {
        size_t size = span.size - done < PIECE_SIZE ? (size_t)(span.size - done) : PIECE_SIZE;
        CLC_TRY_CLEANUP(clc_job_read(job, allocation, span.offset + done, size, piece));
        (void)fwrite(piece, 1, size, file);
    }
cleanup:
    free(piece);
    return status;
}

/* An image in a buffer may have padding after each row, which `clinspect dump` leaves out too. */
static clc_status dump_view(struct clc_job *job, const struct clc_launch_operand *operand,
                            FILE *file)
{
    const struct clc_argument *argument = operand->argument;
    const struct clc_image *image = argument->image;
    struct clc_span span = operand->shown;
    if (!image || image->row_pitch <= image->width * image->pixel_size)
        return dump_range(job, argument->allocation, span, file);
    span.size = image->width * image->pixel_size;
    for (uint64_t row = 0; row < image->height; row++, span.offset += image->row_pitch)
        CLC_TRY(dump_range(job, argument->allocation, span, file));
    return clc_ok();
}

static clc_status dump_argument(const struct clc_output *directory, const char *name,
                                struct clc_job *job, const struct clc_launch_operand *operand)
{
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_member(&output, directory, name));
    CLC_TRY_CLEANUP(dump_view(job, operand, output.file));
    status = clc_output_commit(&output);
cleanup:
    clc_output_close(&output);
    return status;
}

clc_status dump_arguments(const struct clc_output *directory, const unsigned *process,
                          struct clc_job *job)
{
    const struct clc_launch_view *view = clc_job_extended_view(job);
    char prefix[32] = "";
    if (process)
        snprintf(prefix, sizeof prefix, "process%u-", *process);
    for (size_t i = 0; i < view->operand_count; i++) {
        struct clc_launch_operand operand = clc_operand(view, i);
        if (!operand.memory)
            continue;
        char name[128];
        snprintf(name, sizeof name, "%slaunch%" PRIu64 "-arg%s.bin", prefix, view->launch.id,
                 operand.id);
        CLC_TRY(dump_argument(directory, name, job, &operand));
    }
    return clc_ok();
}
