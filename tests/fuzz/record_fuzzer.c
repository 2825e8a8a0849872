/* The input is the records of one block, before compression. */
#include "format/stream/catalog.h"
#include "format/stream/layout.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

void fuzz_start(void)
{
    struct catalog catalog = {0};
    struct clc_buffer block = {0}, all = {0};
    sample_write("sample", true);
    must(catalog_open(&catalog, "sample", 0));
    for (size_t i = 0; i < catalog_block_count(&catalog); i++) {
        must(catalog_read(&catalog, i, &block));
        clc_buffer_append(&all, block.data, block.size);
        fuzz_add_seed(clc_buffer_bytes(&all));
    }
    catalog_close(&catalog);
    clc_buffer_free(&block);
    clc_buffer_free(&all);
    unlink("sample/process-0/" INDEX_FILE);
}

void fuzz_one(struct clc_bytes input)
{
    struct clc_buffer block = {0};
    size_t head_size;
    if (input.size && !clc_failed(block_pack(input, 1, 1, &block, &head_size)))
        fuzz_read_with("sample", "process-0/" RECORDS_FILE, clc_buffer_bytes(&block));
    clc_buffer_free(&block);
}
