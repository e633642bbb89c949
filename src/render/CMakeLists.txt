mixdown_layer(render USES mixdown_scene)
