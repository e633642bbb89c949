// C, read before each source file of libvorbis, libopus, libmpg123 and LAME. It sends their calls to our portable
// functions, because C libraries differ in their last bits.
#pragma once

#include <math.h>
#include <stdlib.h>

// A damaged file can make a decoder read what it has not written. The result must be the same on every run.
#define malloc(bytes) calloc(1, bytes)

double mixdown_decoder_sin(double x);
double mixdown_decoder_cos(double x);
double mixdown_decoder_atan(double x);
double mixdown_decoder_exp(double x);
double mixdown_decoder_log(double x);
double mixdown_decoder_pow(double base, double exponent);

#define sin(x) mixdown_decoder_sin(x)
#define cos(x) mixdown_decoder_cos(x)
#define atan(x) mixdown_decoder_atan(x)
#define exp(x) mixdown_decoder_exp(x)
#define log(x) mixdown_decoder_log(x)
#define pow(base, exponent) mixdown_decoder_pow(base, exponent)
#define log10(x) (log(x) * 0.4342944819032518)
#define log10f(x) ((float)log10(x))
#define powf(base, exponent) ((float)pow(base, exponent))
#define acos(x) (2 * atan(sqrt((1.0 - (x)) / (1.0 + (x)))))
