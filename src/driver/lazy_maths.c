// Stands in for the maths library in the command, and loads it when a constant first needs it.
//
// Loading it takes an eighth of a small compile, and most never call it. A function that is missing
// here only makes the linker add the library again.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <gnu/lib-names.h>

static void *find(void *_Atomic *known, const char *name)
{
    void *function = *known;
    if (function)
        return function;
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    function = library ? dlsym(library, name) : NULL;
    if (!function) {
        fprintf(stderr, "error[E00099]: out of memory, or no maths library: %s\n", dlerror());
        _Exit(1);
    }
    *known = function;
    return function;
}

#define FORWARD(Result, name, parameters, arguments) \
    Result name parameters \
    { \
        static void *_Atomic known; \
        return ((Result(*) parameters)find(&known, #name))arguments; \
    }
#define UNARY(name) FORWARD(double, name, (double x), (x))
#define BINARY(name) FORWARD(double, name, (double x, double y), (x, y))

// clang-format off
UNARY(acos) UNARY(asin) UNARY(atan) UNARY(ceil) UNARY(cos) UNARY(cosh) UNARY(exp) UNARY(exp2)
UNARY(floor) UNARY(log) UNARY(log2) UNARY(nearbyint) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan)
UNARY(tanh) UNARY(trunc)
BINARY(atan2) BINARY(copysign) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(pow)
FORWARD(double, fma, (double x, double y, double z), (x, y, z))
FORWARD(double, frexp, (double x, int *exponent), (x, exponent))
FORWARD(double, ldexp, (double x, int exponent), (x, exponent))
FORWARD(int, ilogb, (double x), (x))
FORWARD(int, fegetround, (void), ())
FORWARD(int, fesetround, (int direction), (direction))
// clang-format on
#endif
