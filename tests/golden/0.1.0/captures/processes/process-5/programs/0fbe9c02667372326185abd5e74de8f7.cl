#define HERE 1
