/* A YAML file as a tree that lasts until the program ends. */
#ifndef CLC_GENERATOR_NODE_H
#define CLC_GENERATOR_NODE_H

#include "format/base/arena.h"

struct node {
    const char *key;  /* in a mapping */
    const char *text; /* of a scalar */
    struct node *children;
    size_t count;
    const char *path;
    size_t line;
};

extern struct clc_arena generator_arena;

CLC_CHECKED clc_status node_load(const char *path, struct node *root);
/* An empty node where there is no such key. */
const struct node *node_get(const struct node *mapping, const char *key);
/* Fails on a key that is not among the space-separated `known`. */
CLC_CHECKED clc_status node_check_keys(const struct node *mapping, const char *known);

#define node_fail(node, problem, what)                                                             \
    clc_fail(CLC_INVALID, "%s:%zu: %s '%s'", (node)->path, (node)->line, problem,                  \
             (what) ? (what) : "")

#endif
