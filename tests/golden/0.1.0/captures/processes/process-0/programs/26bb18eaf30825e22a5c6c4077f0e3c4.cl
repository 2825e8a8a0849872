typedef struct { char tag; long big; struct { short a[3]; float b; } inner; } Mixed;
kernel void kinds(global long *out, Mixed mixed, local int *scratch, int count,
                  constant int *table, global int *maybe, ulong number)
{
    out[0] = mixed.tag + mixed.big + mixed.inner.a[2] + (long)mixed.inner.b;
    for (int i = 0; i < count; i++)
        scratch[i] = table[i % 4];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[1] = 0;
    for (int i = 0; i < count; i++)
        out[1] += scratch[i];
    out[2] = maybe ? *maybe : -1;
    out[3] = number;
}
