/* The APIs whose calls can be recorded. */
#ifndef CLC_BASE_APIS_H
#define CLC_BASE_APIS_H

/* These numbers are on disk. */
enum clc_domain {
    CLC_DOMAIN_OPENCL = 0,
    CLC_DOMAIN_MARKER = 1,
    CLC_DOMAIN_OPENMP = 2,
    CLC_DOMAIN_LEVEL_ZERO = 3,
};

#endif
