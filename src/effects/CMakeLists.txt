mixdown_layer(effects USES mixdown_dsp)
