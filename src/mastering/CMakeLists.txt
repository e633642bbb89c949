mixdown_layer(mastering USES mixdown_effects)
