// C, read before each source file of libvorbis. It sends the calls that build its tables to our portable functions,
// because C libraries differ in their last bits.
#pragma once

#include <math.h>

double mixdown_vorbis_sin(double x);
double mixdown_vorbis_cos(double x);
double mixdown_vorbis_atan(double x);
double mixdown_vorbis_exp(double x);
double mixdown_vorbis_log(double x);
double mixdown_vorbis_pow(double base, double exponent);

#define sin(x) mixdown_vorbis_sin(x)
#define cos(x) mixdown_vorbis_cos(x)
#define atan(x) mixdown_vorbis_atan(x)
#define exp(x) mixdown_vorbis_exp(x)
#define log(x) mixdown_vorbis_log(x)
#define pow(base, exponent) mixdown_vorbis_pow(base, exponent)
#define acos(x) (2 * atan(sqrt((1.0 - (x)) / (1.0 + (x)))))
