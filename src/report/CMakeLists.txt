mixdown_layer(report USES mixdown_render)
