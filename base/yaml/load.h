/* Reads one YAML document into a tree, within fixed limits, so that the file may come from anyone.
 * The arena owns the tree. Errors start with "FILE:LINE: ". A byte order mark and CRLF are fine,
 * and `<<` merges maps. */
#ifndef CLC_BASE_YAML_LOAD_H
#define CLC_BASE_YAML_LOAD_H

#include "base/arena.h"
#include "base/buffer.h"

#define CLC_YAML_MAX_SIZE (4u << 20)
#define CLC_YAML_MAX_DEPTH 16
#define CLC_YAML_MAX_ANCHORS 256
#define CLC_YAML_MAX_NODES 250000 /* an alias counts as all that it stands for */

enum clc_yaml_kind {
    CLC_YAML_NULL, /* nothing, `~` or `null`; also an empty document */
    CLC_YAML_SCALAR,
    CLC_YAML_LIST,
    CLC_YAML_MAP,
};

struct clc_yaml {
    enum clc_yaml_kind kind;
    const char *file;
    unsigned line;    /* from 1 */
    const char *key;  /* of an item of a map, where keys are distinct; else "" */
    const char *text; /* of a scalar; else "" */
    bool quoted;
    const struct clc_yaml *items;
    size_t count;
};

/* CLC_INVALID: malformed. CLC_UNSUPPORTED: past a limit. CLC_NOT_FOUND: no such file. */
CLC_CHECKED clc_status clc_yaml_load(const char *path, struct clc_arena *arena,
                                     const struct clc_yaml **root);
CLC_CHECKED clc_status clc_yaml_parse(const char *file, struct clc_bytes text,
                                      struct clc_arena *arena, const struct clc_yaml **root);

/* NULL where `map` is NULL, is no map, or lacks the key in any case. */
const struct clc_yaml *clc_yaml_get(const struct clc_yaml *map, const char *key);

/* The rest fail with CLC_INVALID, and say where the node is and what would fit. */
CLC_CHECKED clc_status clc_yaml_fail(const struct clc_yaml *node, const char *format, ...)
    CLC_PRINTF(2, 3);
CLC_CHECKED clc_status clc_yaml_expect(const struct clc_yaml *node, enum clc_yaml_kind kind);
/* The node is a map with no other keys than these, in any case. They end with NULL. */
CLC_CHECKED clc_status clc_yaml_expect_keys(const struct clc_yaml *map, const char *const *keys);
CLC_CHECKED clc_status clc_yaml_unsigned(const struct clc_yaml *node, uint64_t *value);
CLC_CHECKED clc_status clc_yaml_double(const struct clc_yaml *node, double *value);
CLC_CHECKED clc_status clc_yaml_bool(const struct clc_yaml *node, bool *value);

#endif
