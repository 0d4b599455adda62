headrace_layer(ir USES headrace_base xxhash)
add_dependencies(headrace_ir headrace_derived)
