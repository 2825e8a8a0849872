#ifndef HALF
#define HALF 0.5f
#endif
kernel void halve(global float *half_of, global const int *in)
{
    half_of[get_global_id(0)] = HALF * in[get_global_id(0)];
}
