#define BESIDE 4000
