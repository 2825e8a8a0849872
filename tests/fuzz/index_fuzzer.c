/* The input is one of the three files that say where blocks are, by its magic: the index, the
 * records file of a stream that has no index, or a live log without the room after its head. */
#include "format/stream/catalog.h"
#include "format/stream/layout.h"
#include "format/stream/live.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

enum {
    LIVE_HEAD = LIVE_FAILURE + 16,
    LIVE_USED = 512
};

void fuzz_start(void)
{
    sample_write("indexed", true);
    sample_write("bare", true);
    sample_write("live", false);
    unlink("bare/process-0/" INDEX_FILE);
    fuzz_add_seed_file("indexed", "process-0/" INDEX_FILE);
    fuzz_add_seed_file("bare", "process-0/" RECORDS_FILE);

    struct clc_buffer log = {0};
    sample_load("live", "process-0/" LIVE_FILE, &log);
    memmove(log.data + LIVE_HEAD, log.data + LIVE_FIRST_SLOT, LIVE_USED);
    fuzz_add_seed((struct clc_bytes){log.data, LIVE_HEAD + LIVE_USED});
    clc_buffer_free(&log);
}

static bool starts_with(struct clc_bytes input, const char *magic)
{
    return input.size >= strlen(magic) && memcmp(input.data, magic, strlen(magic)) == 0;
}

static void read_live(struct clc_bytes input)
{
    static const uint8_t room[LIVE_FIRST_SLOT - LIVE_HEAD];
    struct clc_buffer log = {0};
    clc_buffer_append(&log, input.data, LIVE_HEAD);
    clc_buffer_append(&log, room, sizeof(room));
    clc_buffer_append(&log, input.data + LIVE_HEAD, input.size - LIVE_HEAD);
    fuzz_read_with("live", "process-0/" LIVE_FILE, clc_buffer_bytes(&log));
    clc_buffer_free(&log);
}

void fuzz_one(struct clc_bytes input)
{
    if (starts_with(input, LIVE_MAGIC) && input.size > LIVE_HEAD)
        read_live(input);
    else if (starts_with(input, BLOCK_MAGIC))
        fuzz_read_with("bare", "process-0/" RECORDS_FILE, input);
    else
        fuzz_read_with("indexed", "process-0/" INDEX_FILE, input);
}
