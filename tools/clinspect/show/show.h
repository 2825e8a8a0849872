/* What `clinspect show` has found out about a launch, for its two printers. */
#ifndef CLC_TOOLS_CLINSPECT_SHOW_SHOW_H
#define CLC_TOOLS_CLINSPECT_SHOW_SHOW_H

#include "analysis/data/figures.h"
#include "analysis/history/trail.h"
#include "analysis/timeline/names.h"
#include "analysis/timeline/program.h"
#include "analysis/types/element.h"
#include "base/text/json.h"
#include "format/stream/reader.h"

enum {
    SHOWN_BEFORE,
    SHOWN_AFTER,
};

struct shown_argument {
    const struct clc_argument *argument;
    struct clc_launch_operand operand;
    const char *name;
    const char *declaration; /* "global const float*", or "" */
    const char *value;       /* the value itself, or a few words on the memory */
    struct clc_type type;
    uint64_t own_size; /* of the part of a pool that its figures are of */
    uint64_t items;
    bool saved[2];
    struct clc_writer_of writer, copied; /* of what it held before; as in tools/common/writers.h */
    struct clc_figures figures[2][CLC_MAX_MEMBERS];
    uint64_t changed[CLC_MAX_MEMBERS]; /* where both versions were saved */
    /* Of pixels and short vectors: the same memory, with a member for each lane. Else NULL. */
    struct shown_argument *lanes;
};

struct shown_build {
    const struct clc_build *build;
    const char *source_path, *log;
};

struct shown_launch {
    unsigned process;
    struct clc_launch_view view;
    const char *kernel; /* its name as people read it */
    const char *device;
    struct clc_prospect prospect;
    struct shown_argument *arguments;
    struct program program;
    struct shown_build *builds; /* one for each of the program's units, if it has any */
    const char **call_path;     /* innermost first */
    size_t call_depth;
    const char **also_changed; /* variables and allocations, where no argument leads */
    size_t also_count;
    struct names names;
    struct clc_history *history; /* of a launch whose inputs were saved */
    struct clc_arena arena;
};

/* The share of an argument's scalars that the launch changed, from 0 to 1. */
double shown_share_changed(const struct shown_argument *shown);

CLC_CHECKED clc_status show_as_text(const struct shown_launch *shown);
CLC_CHECKED clc_status show_as_json(const struct shown_launch *shown);
/* Adds the keys that `launches` has too: the launch's API, shape, time and prospect. */
void print_launch_json(struct clc_json *json, const struct clc_launch_view *view,
                       const struct clc_prospect *prospect);

/* Puts a launch's argument into a few words. One thread at a time, as for the reader. */

/* Appends a value, or the size and place of memory. `type` is from clc_argument_type(). The text is
 * not escaped. */
void describe_argument(struct clc_reader *reader, const struct clc_launch_operand *operand,
                       const struct clc_type *type, struct clc_buffer *out);

#endif
