struct view { int n; global float *p; };
kernel void bump(global float *x, struct view y) { x[1] = y.p[0] + 1; }