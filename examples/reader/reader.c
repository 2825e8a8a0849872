/* reader CAPTURE: prints how many bytes of each argument each launch changed. */
#include <clcapture/reader.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(enum clcapture_result result)
{
    if (result != CLCAPTURE_OK && result != CLCAPTURE_END) {
        fprintf(stderr, "reader: %s\n", clcapture_reader_error());
        exit(1);
    }
}

static uint64_t count_changes(struct clcapture_reader *reader, size_t index, uint64_t size)
{
    static unsigned char before[1 << 16], after[sizeof(before)];
    uint64_t changed = 0;
    for (uint64_t offset = 0; offset < size; offset += sizeof(before)) {
        size_t part = size - offset < sizeof(before) ? (size_t)(size - offset) : sizeof(before);
        check(clcapture_reader_memory(reader, index, CLCAPTURE_BEFORE, offset, part, before));
        check(clcapture_reader_memory(reader, index, CLCAPTURE_AFTER, offset, part, after));
        for (size_t i = 0; i < part; i++)
            changed += before[i] != after[i];
    }
    return changed;
}

static void print_launch(struct clcapture_reader *reader, const struct clcapture_launch *launch)
{
    printf("%" PRIu64 " %s:", launch->id, launch->kernel);
    if (launch->not_replayable) {
        printf(" %s\n", launch->not_replayable);
        return;
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clcapture_argument *argument;
        check(clcapture_reader_argument(reader, i, &argument));
        if (argument->has_memory)
            printf(" %s %" PRIu64 "/%" PRIu64, argument->name,
                   count_changes(reader, i, argument->size), argument->size);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: reader CAPTURE\n");
        return 2;
    }
    struct clcapture_reader *reader;
    check(clcapture_reader_open(argv[1], &reader));
    for (unsigned process = 0; process < clcapture_reader_process_count(reader); process++) {
        const struct clcapture_launch *launch;
        enum clcapture_result result;
        check(clcapture_reader_select_process(reader, process));
        while ((result = clcapture_reader_next_launch(reader, &launch)) == CLCAPTURE_OK)
            print_launch(reader, launch);
        check(result);
    }
    clcapture_reader_close(reader);
    return 0;
}
