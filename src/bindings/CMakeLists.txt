# The C interface that the Python and the JavaScript packages call. tools/cmake/Package.cmake links it for each.
mixdown_layer(bindings/c USES mixdown_jobs)
