#include "format/store/codec.h"

#include <lz4.h>
#include <string.h>

enum {
    WORD = 4,
    SAMPLE_SIZE = 2048
};

static void split_planes(const uint8_t *restrict data, size_t size, uint8_t *restrict planes)
{
    size_t words = size / WORD;
    for (size_t i = 0; i < words; i++)
        for (size_t plane = 0; plane < WORD; plane++)
            planes[plane * words + i] = data[i * WORD + plane];
    memcpy(planes + words * WORD, data + words * WORD, size % WORD);
}

static void join_planes(const uint8_t *restrict planes, size_t size, uint8_t *restrict data)
{
    size_t words = size / WORD;
    for (size_t i = 0; i < words; i++)
        for (size_t plane = 0; plane < WORD; plane++)
            data[i * WORD + plane] = planes[plane * words + i];
    memcpy(data + words * WORD, planes + words * WORD, size % WORD);
}

/* Returns `size` where lz4 saves less than a sixteenth, which is not worth unpacking. */
static size_t compress(const uint8_t *data, size_t size, uint8_t *out)
{
    int packed = LZ4_compress_default((const char *)data, (char *)out, (int)size,
                                      (int)(size - size / 16 - 1));
    return packed > 0 ? (size_t)packed : size;
}

/* Tries both forms on a sample from the middle, which costs far less than trying them on all. */
static bool planes_pay(const uint8_t *data, size_t size, uint8_t *scratch, uint8_t *out)
{
    size_t sample = size / 4 < SAMPLE_SIZE ? size / 4 : SAMPLE_SIZE;
    if (sample < 64)
        return false;
    const uint8_t *middle = data + size / 2 / WORD * WORD;
    split_planes(middle, sample, scratch);
    return compress(scratch, sample, out) + sample / 16 < compress(middle, sample, out);
}

size_t codec_pack(const uint8_t *data, size_t size, uint8_t *scratch, uint8_t *out,
                  enum codec *codec)
{
    *codec = planes_pay(data, size, scratch, out) ? CODEC_PLANES_LZ4 : CODEC_LZ4;
    if (*codec == CODEC_PLANES_LZ4)
        split_planes(data, size, scratch);
    size_t packed = compress(*codec == CODEC_PLANES_LZ4 ? scratch : data, size, out);
    if (packed == size) {
        *codec = CODEC_RAW;
        memcpy(out, data, size);
    }
    return packed;
}

bool codec_unpack(enum codec codec, struct clc_bytes stored, uint8_t *scratch, uint8_t *data,
                  size_t size)
{
    if (codec == CODEC_RAW && stored.size == size) {
        memcpy(data, stored.data, size);
        return true;
    }
    if (codec != CODEC_LZ4 && codec != CODEC_PLANES_LZ4)
        return false;
    uint8_t *target = codec == CODEC_LZ4 ? data : scratch;
    if (LZ4_decompress_safe((const char *)stored.data, (char *)target, (int)stored.size,
                            (int)size) != (int)size)
        return false;
    if (codec == CODEC_PLANES_LZ4)
        join_planes(scratch, size, data);
    return true;
}
