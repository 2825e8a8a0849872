#include "tests/bench/plain.h"

#include "format/store/content.h"

#include <lz4.h>

static char *copy;
static size_t capacity;

void plain_read(const struct app *app, cl_mem buffer, size_t size)
{
    if (size > capacity) {
        free(copy);
        copy = malloc(capacity = size);
        EXPECT(copy);
    }
    app_read(app, buffer, size, copy);
}

void plain_store(const struct app *app, cl_mem buffer, size_t size)
{
    static FILE *file;
    static char packed[LZ4_COMPRESSBOUND(CLC_CHUNK_SIZE)];
    if (!file)
        file = fopen("plain.bin", "wb");
    EXPECT(file);
    plain_read(app, buffer, size);
    for (size_t i = 0; i < clc_chunk_count(size); i++) {
        const char *chunk = copy + i * CLC_CHUNK_SIZE;
        struct clc_hash hash = clc_hash_bytes(chunk, clc_chunk_size(size, i));
        int length =
            LZ4_compress_default(chunk, packed, (int)clc_chunk_size(size, i), sizeof packed);
        EXPECT(fwrite(&hash, sizeof hash, 1, file) && fwrite(packed, (size_t)length, 1, file));
    }
}
