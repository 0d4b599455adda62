headrace_layer(ir USES headrace_base)
add_dependencies(headrace_ir headrace_derived)
