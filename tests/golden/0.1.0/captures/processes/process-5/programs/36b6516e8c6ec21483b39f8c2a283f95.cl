#define BESIDE 9000
