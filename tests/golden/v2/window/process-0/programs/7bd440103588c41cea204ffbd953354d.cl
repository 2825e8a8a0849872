kernel void scale_add(global int *out, global const int *in, int factor)
{
    size_t i = get_global_id(0);
    out[i] += in[i] * factor;
}
