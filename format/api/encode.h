/* Turns a call's arguments into recorded values, by walking its description. Any thread may call
 * these functions. No pointer is followed before the encoder's `readable` has accepted it. */
#ifndef CLC_FORMAT_API_ENCODE_H
#define CLC_FORMAT_API_ENCODE_H

#include "format/api/description.h"
#include "format/record/call.h"

/* More bytes than this go to the chunk store or to a text file. */
#define CLC_API_MAX_INLINE_SIZE ((size_t)64 << 10)
/* Of a longer array or property list, only the address is recorded. */
#define CLC_API_MAX_ITEMS ((size_t)1 << 18)
#define CLC_API_MAX_PROPERTY_WORDS 1024

/* What the encoder needs from the process. Without a way to store, bytes stay in the value. */
struct clc_api_encoder {
    bool (*readable)(const void *data, size_t size);
    bool (*string_length)(const char *text, size_t *length);
    uint64_t (*object_id)(const void *handle); /* 0: not a live handle */
    bool (*store_text)(const void *data, size_t size, struct clc_text *text);
    bool (*store_content)(const void *data, size_t size, struct clc_content *content);
};

struct clc_api_outcome {
    uint64_t result;
    bool succeeded;
    uint64_t written; /* stands for a `written` parameter that the app left NULL */
};

void clc_api_encode_entry(const struct clc_api_encoder *encoder,
                          const struct clc_api_function *function, const uint64_t *slots,
                          struct clc_buffer *out);
void clc_api_encode_return(const struct clc_api_encoder *encoder,
                           const struct clc_api_function *function, const uint64_t *slots,
                           const struct clc_api_outcome *outcome, struct clc_buffer *out);
/* A query's result, which must be readable. A NULL `query` is one that is not described. */
void clc_api_encode_info(const struct clc_api_encoder *encoder,
                         const struct clc_api_constant *query, const void *data, size_t size,
                         struct clc_buffer *out);

#endif
