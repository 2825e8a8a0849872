typedef struct Node { global struct Node *left, *right; int value; } Node;
typedef struct { int scale; ulong root; } Handle;
kernel void walk(global int *out, Handle handle)
{
    global Node *stack[8] = {(global Node *)handle.root};
    for (int depth = 1; depth > 0;) {
        global Node *node = stack[--depth], *left = node->left;
        *out++ = node->value * handle.scale;
        if (node->right) stack[depth++] = node->right;
        if (left) stack[depth++] = left;
        node->left = node->right;
        node->right = left;
    }
}
