/* Compiled three times and linked between groups of objects, to show memory.c where each lies. */

#define JOIN(a, b) a##b
#define NAME(a, b) JOIN(a, b)

_Alignas(64) char NAME(MARKER, _data)[1] = {1};
_Alignas(64) char NAME(MARKER, _bss)[1];
