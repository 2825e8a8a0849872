/* How `clinspect nans` and the summary put an origin of NaNs or infinities. */
#ifndef CLC_TOOLS_CLINSPECT_NANS_NANS_H
#define CLC_TOOLS_CLINSPECT_NANS_NANS_H

#include "analysis/nans/nans.h"
#include "tools/clinspect/summary/print.h"

/* An origin with its launch loaded. Zero-initialise it; it may be loaded again and again. */
struct shown_origin {
    const struct clc_nan_origin *origin;
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_types types;
    struct clc_type type;
    struct clc_elements elements;
    struct clc_element element;
    char value[CLC_SCALAR_TEXT];
    struct clc_buffer text;
};

CLC_CHECKED clc_status origin_load(struct shown_origin *shown, struct clc_capture *capture,
                                   const struct clc_nan_origin *origin);
void origin_free(struct shown_origin *shown);

/* Each lasts until the next of them, and is not escaped. "NaN made by launch 88 (log)". */
const char *origin_headline(struct shown_origin *shown, struct clc_capture *capture);
/* "out[41,77]". */
const char *origin_element(struct shown_origin *shown);

struct origin_group {
    const struct clc_nan_origin *origin; /* the first */
    uint64_t launches, spreads;
};

/* Adds a struct origin_group for each argument of a kernel that is an origin again and again. */
CLC_CHECKED clc_status group_origins(const struct clc_nans *nans, struct clc_dictionary *groups);

CLC_CHECKED clc_status nans_print(const struct clc_nans *nans);
CLC_CHECKED clc_status nans_print_json(const struct clc_nans *nans);
/* Writes an object, or null for a NULL origin. */
CLC_CHECKED clc_status origin_json(struct clc_json *json, const char *key,
                                   struct clc_capture *capture,
                                   const struct clc_nan_origin *origin);

#endif
