/* Compresses one chunk. Any thread may call these. */
#ifndef CLC_FORMAT_STORE_CODEC_H
#define CLC_FORMAT_STORE_CODEC_H

#include "base/buffer.h"

/* These numbers are on disk. */
enum codec {
    CODEC_RAW,
    CODEC_LZ4,
    /* lz4 of byte planes: byte 0 of every 4-byte word, then byte 1... Neighbouring numbers share
     * their high bytes, which plain lz4 cannot use because its shortest match is 4 bytes. */
    CODEC_PLANES_4,
    CODEC_PLANES_8, /* the same for 8-byte words */
};

/* Writes at most `size` bytes to `out` and returns how many. `scratch` holds `size` bytes.
 * One that `hurries` may write some more. */
size_t codec_pack(const uint8_t *data, size_t size, bool hurries, uint8_t *scratch, uint8_t *out,
                  enum codec *codec);
/* False unless `stored` unpacks to exactly `size` bytes. */
bool codec_unpack(enum codec codec, struct clc_bytes stored, uint8_t *scratch, uint8_t *data,
                  size_t size);

#endif
