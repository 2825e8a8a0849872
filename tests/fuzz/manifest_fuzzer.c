/* The input is a manifest. */
#include "format/manifest/manifest.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

void fuzz_start(void)
{
    static const char edited[] = "{format: clcapture, format_version: 1, a: &a [x, &b 'y'],\n"
                                 " command: *a, ending: *b, signalled: no, totals: {processes: 2}}";
    sample_write("sample", true);
    fuzz_add_seed_file("sample", CLC_MANIFEST_FILE);
    fuzz_add_seed((struct clc_bytes){(const uint8_t *)edited, strlen(edited)});
}

void fuzz_one(struct clc_bytes input)
{
    struct clc_arena arena = {0};
    const struct clc_yaml *root;
    struct clc_manifest manifest;
    if (!clc_failed(clc_yaml_parse(CLC_MANIFEST_FILE, input, &arena, &root)))
        clc_ignore(clc_manifest_decode(root, &arena, &manifest));
    clc_arena_free(&arena);
}
