/* One Jacobi step: each inner cell becomes the mean of its four neighbours. The edge is fixed. */
kernel void jacobi(global const float *current, global float *next, int size)
{
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * size + x;
    if (x == 0 || y == 0 || x == size - 1 || y == size - 1)
        next[i] = current[i];
    else
        next[i] = 0.25f * (current[i - 1] + current[i + 1] + current[i - size] + current[i + size]);
}
