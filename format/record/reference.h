/* The encoding of references to contents and texts, which fields and call values share. */
#ifndef CLC_FORMAT_RECORD_REFERENCE_H
#define CLC_FORMAT_RECORD_REFERENCE_H

#include "base/wire.h"
#include "format/record/records.h"

#define CLC_MAX_TEXT_SIZE ((uint64_t)256 << 20)

static inline void reference_put_text(struct clc_buffer *out, const struct clc_text *text)
{
    wire_put_varint(out, text->size);
    wire_put64(out, text->hash.low);
    wire_put64(out, text->hash.high);
}

static inline void reference_put_content(struct clc_buffer *out, const struct clc_content *content)
{
    reference_put_text(out, &(struct clc_text){content->size, content->root.hash});
    wire_put_varint(out, content->root.location);
}

static inline bool reference_take_hash(struct clc_bytes *in, struct clc_hash *hash)
{
    return wire_take64(in, &hash->low) && wire_take64(in, &hash->high);
}

static inline bool reference_take_text(struct clc_bytes *in, struct clc_text *text)
{
    return wire_take_varint(in, &text->size) && text->size <= CLC_MAX_TEXT_SIZE &&
           reference_take_hash(in, &text->hash);
}

static inline bool reference_take_content(struct clc_bytes *in, struct clc_content *content)
{
    return wire_take_varint(in, &content->size) && content->size <= CLC_MAX_CONTENT_SIZE &&
           reference_take_hash(in, &content->root.hash) &&
           wire_take_varint(in, &content->root.location);
}

#endif
