/* reader CAPTURE: prints all that the reader of 0.1.0 tells, through each of its functions. */
#include <clcapture/reader.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool found(enum clcapture_result result)
{
    if (result == CLCAPTURE_DAMAGED || result == CLCAPTURE_FAILED) {
        (void)fprintf(stderr, "reader: %s\n", clcapture_reader_error());
        exit(1);
    }
    return result == CLCAPTURE_OK;
}

static uint64_t sum_of(const void *data, size_t size)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + ((const unsigned char *)data)[i];
    return sum;
}

static void print_argument(struct clcapture_reader *reader, size_t index)
{
    const struct clcapture_argument *argument;
    if (!found(clcapture_reader_argument(reader, index, &argument)))
        return;
    size_t size = (size_t)argument->size;
    printf("  %s %s, %zu bytes:", argument->type, argument->name, size);
    if (argument->value)
        printf(" value %" PRIx64, sum_of(argument->value, size));
    void *data = argument->has_memory ? malloc(size) : NULL;
    if (data && found(clcapture_reader_memory(reader, index, CLCAPTURE_BEFORE, 0, size, data)))
        printf(" before %" PRIx64, sum_of(data, size));
    if (data && found(clcapture_reader_memory(reader, index, CLCAPTURE_AFTER, 0, size, data)))
        printf(" after %" PRIx64, sum_of(data, size));
    free(data);
    putchar('\n');
}

static void print_launch(struct clcapture_reader *reader, const struct clcapture_launch *launch)
{
    printf("launch %" PRIu64 " of call %" PRIu64 ": %s, %" PRIu64 " ns%s%s\n", launch->id,
           launch->call, launch->kernel, launch->duration_ns, launch->timed ? "" : ", not timed",
           launch->not_replayable ? ", not replayable" : "");
    for (unsigned i = 0; i < launch->dimensions; i++)
        printf("  from %" PRIu64 ", %" PRIu64 " by %" PRIu64 "\n", launch->offset[i],
               launch->global[i], launch->local[i]);
    for (size_t i = 0; i < launch->argument_count; i++)
        print_argument(reader, i);
    const char *source;
    if (found(clcapture_reader_source(reader, &source)))
        printf("  source %.40s\n", source);
}

int main(int argc, char **argv)
{
    struct clcapture_reader *reader;
    if (argc != 2 || !found(clcapture_reader_open(argv[1], &reader)))
        return 2;
    printf("complete: %d\n", clcapture_reader_complete(reader));
    for (unsigned process = 0; process < clcapture_reader_process_count(reader); process++) {
        const struct clcapture_call *call;
        const struct clcapture_launch *launch;
        if (!found(clcapture_reader_select_process(reader, process)))
            continue;
        uint64_t calls = 0, sum = 0;
        for (; found(clcapture_reader_next_call(reader, &call)); calls++)
            sum += call->id + call->thread + call->start_ns + call->end_ns + call->returned +
                   (uint64_t)call->status + sum_of(call->function, 3);
        printf("process %u: %" PRIu64 " calls, %" PRIx64 "\n", process, calls, sum);
        while (found(clcapture_reader_next_launch(reader, &launch)))
            print_launch(reader, launch);
        clcapture_reader_seek_launch(reader, 2);
        if (found(clcapture_reader_next_launch(reader, &launch)))
            printf("from 2: %" PRIu64 "\n", launch->id);
    }
    clcapture_reader_close(reader);
    return 0;
}
