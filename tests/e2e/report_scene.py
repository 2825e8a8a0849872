"""A small run with all that the page must show: a lone NaN, vectors, and many launches."""
import numpy as np

SOURCE = "// XgemvFast( is below\n" + "\n" * 80 + """\
kernel void XgemvFast(global float *y, global const float *x)
{
    size_t i = get_global_id(0);
    y[i] = sqrt(x[i]);
}

kernel void Xgemv(global float *y)
{
    y[get_global_id(0)] += 1;
}

kernel void poke(global float *y, int at)
{
    y[at] += 1;
}

kernel void look(global float4 *points, global float *level, global float *y)
{
}
"""
KERNEL_LINE = 82
COUNT, AT = 65536, 32896
LOOK = 33
SCRIPT = (f"buffer x x.bin; buffer y y.bin; buffer p p.bin; buffer l l.bin;"
          f"launch XgemvFast {COUNT} y x; launch poke 1 y 5; launch poke 1 y 70;"
          + "launch Xgemv 2 y;" * 30 + "launch look 1 p l y; read y 0 262144")


def record(case, name, value=-1, **options):
    """Launch 0 takes the root of `value`, at AT."""
    x = np.arange(COUNT, dtype=np.float32)
    x[AT] = value
    points = np.tile(np.float32([-3, 0, 4, 0]), (64, 1)) * np.arange(64, dtype=np.float32)[:, None]
    points[9, 3] = np.inf
    return case.record(name, SCRIPT, source=SOURCE, x=x, y=np.zeros(COUNT, np.float32), p=points,
                       l=np.linspace(1000, 1000.25, 16, dtype=np.float32), **options)
