mixdown_layer(base USES fmt::fmt-header-only)
