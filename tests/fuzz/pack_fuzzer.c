/* The input is each file of the pack, which hold chunks and the tree nodes that list them. */
#include "format/stream/layout.h"
#include "tests/fuzz/fuzz.h"

void fuzz_start(void)
{
    sample_write("sample", true);
    fuzz_add_seed_file("sample", "process-0/" PACK_FILE);
}

void fuzz_one(struct clc_bytes input)
{
    sample_store("sample", SAMPLE_LATER_FILE, input);
    fuzz_read_with("sample", "process-0/" PACK_FILE, input);
}
