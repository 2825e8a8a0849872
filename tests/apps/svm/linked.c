/* A list and a tree across SVM allocations, reached from a struct passed by value. */
#include "tests/apps/support/oracle.h"

enum {
    NODES = 7
};

static const char source[] =
    "typedef struct Node { global struct Node *left, *right; int value; } Node;\n"
    "typedef struct { int scale; ulong root; } Handle;\n"
    "kernel void walk(global int *out, Handle handle)\n"
    "{\n"
    "    global Node *stack[8] = {(global Node *)handle.root};\n"
    "    for (int depth = 1; depth > 0;) {\n"
    "        global Node *node = stack[--depth], *left = node->left;\n"
    "        *out++ = node->value * handle.scale;\n"
    "        if (node->right) stack[depth++] = node->right;\n"
    "        if (left) stack[depth++] = left;\n"
    "        node->left = node->right;\n"
    "        node->right = left;\n"
    "    }\n"
    "}\n";

struct node {
    struct node *left, *right;
    cl_int value;
};

struct handle {
    cl_int scale;
    struct node *root;
};

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "walk");
    struct node *nodes[NODES];
    void *blocks[NODES];
    for (int i = 0; i < NODES; i++) {
        size_t size = (size_t)(i + 1) * sizeof(struct node);
        blocks[i] =
            clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
        EXPECT(blocks[i]);
        nodes[i] = (struct node *)memset(blocks[i], 0, size) + i; /* inside its allocation */
        nodes[i]->value = i;
    }
    for (int i = 0; i + 1 < NODES; i++)
        nodes[i]->right = nodes[i + 1];

    static struct handle handle = {.scale = 10};
    handle.root = nodes[0];
    cl_mem out = app_ramp(&app, NODES, 0, 0);
    ARG(kernel, 0, out);
    ARG(kernel, 1, handle);
    CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof blocks, blocks));
    app_launch(&app, kernel, 1);
    ORACLE_INTS(&app, 0, out, 0, 10, 20, 30, 40, 50, 60);

    for (int i = 0; i < NODES; i++) {
        nodes[i]->left = i < NODES / 2 ? nodes[2 * i + 1] : NULL;
        nodes[i]->right = i < NODES / 2 ? nodes[2 * i + 2] : NULL;
    }
    app_launch(&app, kernel, 1);
    ORACLE_INTS(&app, 0, out, 0, 10, 30, 40, 20, 50, 60);
    /* The kernel has mirrored the tree, so pointers are among its outputs too. */
    app_launch(&app, kernel, 1);
    ORACLE_INTS(&app, 0, out, 0, 20, 60, 50, 10, 40, 30);
    return 0;
}
