/* What the files that read the YAML share. */
#ifndef CLC_FORMAT_API_GENERATOR_LOAD_H
#define CLC_FORMAT_API_GENERATOR_LOAD_H

#include "format/api/generator/model.h"

#define EXPECT_KEYS(map, ...) clc_yaml_expect_keys(map, (const char *const[]){__VA_ARGS__, NULL})
#define fail(node, problem, name)                                                                  \
    clc_fail(CLC_INVALID, "%s:%u: %s '%s'", (node)->file, (node)->line, problem, name)

/* An empty node where there is no such key. */
const struct clc_yaml *child(const struct clc_yaml *map, const char *key);
/* NULL where there is no such key, or its value is not a scalar. */
const char *text_of(const struct clc_yaml *map, const char *key);

CLC_CHECKED clc_status use_type(const struct api *api, const struct clc_yaml *name,
                                const struct type **type);
/* A new type with room for items. NULL: there are too many, or it is a second of that name. */
struct type *add_type(struct api *api, const char *name);
/* `node` has the key `struct` or `union`. */
CLC_CHECKED clc_status load_struct(struct api *api, const struct clc_yaml *node, const char *name,
                                   const char *spelling, struct type **type);
CLC_CHECKED clc_status load_function(struct api *api, const struct clc_yaml *node);

#endif
