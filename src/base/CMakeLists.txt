mixdown_layer(base)
