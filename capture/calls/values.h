/* How this process's memory, objects and store are reached when a call's values are encoded. */
#ifndef CLC_CAPTURE_CALLS_VALUES_H
#define CLC_CAPTURE_CALLS_VALUES_H

#include "capture/core/guest.h"
#include "format/api/encode.h"

bool values_store_text(const void *data, size_t size, struct clc_text *text);
bool values_store_content(const void *data, size_t size, struct clc_content *content);

/* The initialiser of a struct clc_api_encoder, for an API whose handles `object_id` knows. */
#define VALUES_ENCODER(object_id)                                                                  \
    {                                                                                              \
        guest_readable, guest_string_length, object_id, values_store_text, values_store_content    \
    }

#endif
