mixdown_layer(facade USES mixdown_golden mixdown_live)
