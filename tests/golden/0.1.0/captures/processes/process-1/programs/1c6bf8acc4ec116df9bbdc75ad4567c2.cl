kernel void aliases(global volatile int *a, global volatile int *b,
                    global const volatile int *c, int step)
{
    a[2 * step] += 1000;
    b[step] *= 2;
    ((global volatile int *)c)[1] = c[0];
}
