#include "tests/fuzz/fuzz.h"

#include "format/store/content.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int initialize(int *argc, char ***argv) __asm__("LLVMFuzzerInitialize");
int test_one_input(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

/* Whoever forges a capture can compute its checksums, and a fuzzer cannot: so these stand in for
 * them, through the linker's --wrap, and let every input through to the code behind. */
uint64_t any_checksum(void) __asm__("__wrap_hash_checksum");
struct clc_hash any_node_hash(void) __asm__("__wrap_hash_node");

uint64_t any_checksum(void)
{
    return 0;
}

struct clc_hash any_node_hash(void)
{
    return (struct clc_hash){1, 1};
}

int initialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    fuzz_start();
    return 0;
}

int test_one_input(const uint8_t *data, size_t size)
{
    fuzz_one((struct clc_bytes){data, size});
    return 0;
}

void fuzz_add_seed(struct clc_bytes seed)
{
    static unsigned count;
    char name[32];
    (void)snprintf(name, sizeof(name), "seed-%u", count++);
    sample_store("corpus", name, seed);
}

void fuzz_add_seed_text(const char *seed)
{
    fuzz_add_seed((struct clc_bytes){(const uint8_t *)seed, strlen(seed)});
}

const char *fuzz_text(struct clc_bytes input)
{
    static char *text;
    free(text);
    text = strndup(input.size ? (const char *)input.data : "", input.size);
    must(text ? clc_ok() : clc_no_memory());
    return text;
}

void fuzz_add_seed_file(const char *capture, const char *name)
{
    struct clc_buffer seed = {0};
    sample_load(capture, name, &seed);
    fuzz_add_seed(clc_buffer_bytes(&seed));
    clc_buffer_free(&seed);
}

void fuzz_read_with(const char *capture, const char *name, struct clc_bytes data)
{
    struct reading reading;
    sample_store(capture, name, data);
    sample_read(capture, &reading);
}
