/* What PoCL runs for its built-in kernel pocl.add.i8. Its packages lack that file. */
kernel void pocl_add_i8(global const char *a, global const char *b, global char *sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
