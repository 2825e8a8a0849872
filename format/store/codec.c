#include "format/store/codec.h"

#include <lz4.h>
#include <string.h>

enum {
    SAMPLE_SIZE = 2048,
    MIN_SAMPLE_SIZE = 64,
    /* How fast lz4 skips ahead where it finds nothing. A plane is mostly either runs or noise. */
    HURRIED_ACCELERATION = 64
};

static inline void transpose(const uint8_t *restrict in, size_t size, size_t word, bool split,
                             uint8_t *restrict out)
{
    size_t words = size / word;
    for (size_t i = 0; i < words; i++)
        for (size_t plane = 0; plane < word; plane++)
            out[split ? plane * words + i : i * word + plane] =
                in[split ? i * word + plane : plane * words + i];
    memcpy(out + words * word, in + words * word, size % word);
}

/* Each call has constant arguments, so that the compiler vectorises its copy of the loop. */
static void split_planes(enum codec codec, const uint8_t *data, size_t size, uint8_t *planes)
{
    if (codec == CODEC_PLANES_4)
        transpose(data, size, 4, true, planes);
    else
        transpose(data, size, 8, true, planes);
}

static void join_planes(enum codec codec, const uint8_t *planes, size_t size, uint8_t *data)
{
    if (codec == CODEC_PLANES_4)
        transpose(planes, size, 4, false, data);
    else
        transpose(planes, size, 8, false, data);
}

/* Returns `size` where lz4 saves less than a sixteenth, which is not worth unpacking. */
static size_t compress(enum codec codec, const uint8_t *data, size_t size, bool hurries,
                       uint8_t *scratch, uint8_t *out)
{
    bool has_planes = codec != CODEC_LZ4;
    if (has_planes)
        split_planes(codec, data, size, scratch);
    int packed = LZ4_compress_fast((const char *)(has_planes ? scratch : data), (char *)out,
                                   (int)size, (int)(size - size / 16 - 1),
                                   has_planes && hurries ? HURRIED_ACCELERATION : 1);
    return packed > 0 ? (size_t)packed : size;
}

/* Tries each form on a sample from the middle, which costs far less than trying them on all. */
static enum codec choose(const uint8_t *data, size_t size, bool hurries, uint8_t *scratch,
                         uint8_t *out)
{
    size_t sample = size / 4 < SAMPLE_SIZE ? size / 4 : SAMPLE_SIZE;
    enum codec chosen = CODEC_LZ4;
    if (sample < MIN_SAMPLE_SIZE)
        return chosen;
    const uint8_t *middle = data + size / 16 * 8;
    size_t best = compress(CODEC_LZ4, middle, sample, hurries, scratch, out);
    for (enum codec codec = CODEC_PLANES_4; codec <= CODEC_PLANES_8; codec++) {
        size_t packed = compress(codec, middle, sample, hurries, scratch, out);
        if (packed + sample / 16 < best) {
            best = packed;
            chosen = codec;
        }
    }
    return chosen;
}

size_t codec_pack(const uint8_t *data, size_t size, bool hurries, uint8_t *scratch, uint8_t *out,
                  enum codec *codec)
{
    *codec = choose(data, size, hurries, scratch, out);
    size_t packed = compress(*codec, data, size, hurries, scratch, out);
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
    if (codec < CODEC_LZ4 || codec > CODEC_PLANES_8)
        return false;
    uint8_t *target = codec == CODEC_LZ4 ? data : scratch;
    if (LZ4_decompress_safe((const char *)stored.data, (char *)target, (int)stored.size,
                            (int)size) != (int)size)
        return false;
    if (codec != CODEC_LZ4)
        join_planes(codec, scratch, size, data);
    return true;
}
