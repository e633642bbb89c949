// What tools/check-arithmetic exists to find.
#include <cmath>

#ifdef __x86_64__
[[gnu::target("fma")]]
#endif
float fused(float a, float b, float c) {
    return __builtin_fmaf(a, b, c);
}

double transcendental(double x) { return std::sin(x); }
