mixdown_layer(mixer USES mixdown_effects)
