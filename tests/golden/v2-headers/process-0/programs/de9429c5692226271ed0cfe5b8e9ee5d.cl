#define C 300
