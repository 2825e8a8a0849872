kernel void sample(global float *out, read_only image2d_t image, sampler_t sampler,
                   float2 first, float step)
{
    int i = get_global_id(0);
    out[i] = read_imagef(image, sampler, first + step * (float2)(i % 4, i / 4)).x;
}
kernel void mirror(global float4 *buffer, write_only image1d_buffer_t image)
{
    write_imagef(image, 1, buffer[0]);
}
