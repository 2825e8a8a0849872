/* What a tuning run may vary, as read from a YAML file. All zero varies only the work-group size.
 * The arena owns it all. Once it is loaded, any thread may read it. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_SPACE_H
#define CLC_REPLAY_WORKBENCH_TUNE_SPACE_H

#include "base/status.h"
#include "base/yaml/load.h"
#include <stddef.h>
#include <stdint.h>

#define CLC_MAX_CANDIDATES 1000000
#define CLC_MAX_AXES 64

struct clc_choice {
    const char *text;
    bool is_integer;
    int64_t integer;
};

struct clc_axis {
    const char *name;
    bool is_define; /* else only expressions see it */
    bool rises;
    struct clc_choice *choices;
    size_t count;
};

/* The nodes hold expressions, and are NULL where the file has no such key. */
struct clc_space {
    struct clc_axis axes[CLC_MAX_AXES];
    size_t axis_count;
    const struct clc_yaml *constraints, *local, *global; /* lists */
    const struct clc_yaml *arguments;                    /* a map */
};

/* An error names the file and the line. */
CLC_CHECKED clc_status clc_space_load(const char *path, struct clc_arena *arena,
                                      struct clc_space *space);

struct clc_variable {
    const char *name;
    int64_t value;
    uint64_t spread; /* for clc_expression_may_hold(): it may be up to this much more */
};

/* `defined` becomes false where the result rests on a division by zero or an overflow. Of two
 * variables with one name, the first counts. */
CLC_CHECKED clc_status clc_expression_evaluate(const char *text,
                                               const struct clc_variable *variables, size_t count,
                                               int64_t *value, bool *defined);
/* False if it is 0, undefined or malformed whatever values the variables take. True may be wrong.
 */
bool clc_expression_may_hold(const char *text, const struct clc_variable *variables, size_t count);

#endif
