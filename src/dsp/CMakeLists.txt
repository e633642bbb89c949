mixdown_layer(dsp USES mixdown_kernels)
