typedef struct { char tag; float scale; } Scale;
kernel void smooth(global float *out, global const float *in, Scale by) {
    size_t i = get_global_id(0) + 1;
    out[i] = (in[i - 1] + in[i + 1]) * by.scale;
}
kernel void noise(global uchar *out, global const float *in) {
    size_t i = get_global_id(0);
    global uchar *at = out + i;
    *at = i % 16 == 7 ? 0 : as_uint(in[i + 1]) * 2654435761u >> 24;
}
kernel void widen(global int *out, global const uchar *in) {
    size_t i = get_global_id(0);
    out[i] = in[i] * 3;
    if (i % 5000 == 0) printf("item %d\n", (int)i);
}
kernel void bump(global int *sums) { sums[get_global_id(0)] += 1; }
kernel void chain(global ulong *nodes) { nodes[get_global_id(0)] = (ulong)(nodes + 3); }
