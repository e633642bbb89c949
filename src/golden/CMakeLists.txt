mixdown_layer(golden USES mixdown_report)
