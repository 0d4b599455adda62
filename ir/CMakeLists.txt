headrace_layer(ir USES headrace_base)
