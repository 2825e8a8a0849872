/* Every size goes in a Zip64 field, and a member's follow its data, so nothing is written twice. */
#include "analysis/data/npz.h"

#include <string.h>
#include <zlib.h>

enum {
    ZIP64_VERSION = 45,
    SIZES_FOLLOW_AND_UTF8 = 0x808,
    FIRST_DAY = 0x21, /* 1 January 1980 */
};

struct field {
    uint64_t value;
    unsigned size;
};

#define PUT(out, ...)                                                                              \
    put(out, (const struct field[]){__VA_ARGS__},                                                  \
        sizeof((const struct field[]){__VA_ARGS__}) / sizeof(struct field))

static void put(struct clc_buffer *out, const struct field *fields, size_t count)
{
    for (const struct field *field = fields; field < fields + count; field++)
        for (unsigned i = 0; i < field->size; i++)
            clc_buffer_append(out, &(uint8_t){(uint8_t)(field->value >> 8 * i)}, 1);
}

static void put_header(struct clc_buffer *out, const char *key, uint32_t checksum, unsigned extra)
{
    PUT(out, {ZIP64_VERSION, 2}, {SIZES_FOLLOW_AND_UTF8, 2}, {0, 4}, {FIRST_DAY, 2}, {checksum, 4},
        {UINT32_MAX, 4}, {UINT32_MAX, 4}, {strlen(key) + strlen(".npy"), 2}, {extra, 2});
}

static clc_status emit(struct clc_npz *npz, struct clc_buffer *bytes)
{
    clc_status status = clc_buffer_status(bytes);
    if (!clc_failed(status))
        npz->position += fwrite(bytes->data, 1, bytes->size, npz->file);
    clc_buffer_free(bytes);
    return status;
}

static ssize_t write_member(void *context, const char *data, size_t size)
{
    struct clc_npz *npz = context;
    npz->checksum = (uint32_t)crc32_z(npz->checksum, (const uint8_t *)data, size);
    npz->size += size;
    return (ssize_t)fwrite(data, 1, size, npz->file);
}

clc_status clc_npz_add(struct clc_npz *npz, const char *key,
                       clc_status (*write)(FILE *member, void *context), void *context)
{
    struct clc_buffer bytes = {0};
    uint64_t start = npz->position;
    PUT(&bytes, {0x04034b50, 4});
    put_header(&bytes, key, 0, 20);
    clc_buffer_printf(&bytes, "%s.npy", key);
    PUT(&bytes, {1, 2}, {16, 2}, {0, 8}, {0, 8});
    CLC_TRY(emit(npz, &bytes));

    npz->size = npz->checksum = 0;
    FILE *member = fopencookie(npz, "w", (cookie_io_functions_t){.write = write_member});
    if (!member)
        return clc_no_memory();
    clc_status status = write(member, context);
    fclose(member);
    CLC_TRY(status);
    npz->position += npz->size;
    npz->count++;

    PUT(&npz->directory, {0x02014b50, 4}, {ZIP64_VERSION, 2});
    put_header(&npz->directory, key, npz->checksum, 28);
    PUT(&npz->directory, {0, 6}, {0, 4}, {UINT32_MAX, 4});
    clc_buffer_printf(&npz->directory, "%s.npy", key);
    PUT(&npz->directory, {1, 2}, {24, 2}, {npz->size, 8}, {npz->size, 8}, {start, 8});
    PUT(&bytes, {0x08074b50, 4}, {npz->checksum, 4}, {npz->size, 8}, {npz->size, 8});
    return emit(npz, &bytes);
}

clc_status clc_npz_end(struct clc_npz *npz)
{
    struct clc_buffer *out = &npz->directory;
    uint64_t start = npz->position, size = out->size;
    /* NumPy knows an empty archive by its first bytes. */
    if (npz->count) {
        PUT(out, {0x06064b50, 4}, {44, 8}, {ZIP64_VERSION, 2}, {ZIP64_VERSION, 2}, {0, 8},
            {npz->count, 8}, {npz->count, 8}, {size, 8}, {start, 8});
        PUT(out, {0x07064b50, 4}, {0, 4}, {start + size, 8}, {1, 4});
    }
    uint64_t elsewhere = npz->count ? UINT64_MAX : 0;
    PUT(out, {0x06054b50, 4}, {0, 4}, {elsewhere, 4}, {elsewhere, 8}, {0, 2});
    return emit(npz, out);
}
