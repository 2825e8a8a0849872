kernel void talk(global int *out)
{
    printf("the kernel says {%d\n", *out = 5);
}
