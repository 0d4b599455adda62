headrace_layer(fold USES headrace_ir headrace_stubs)
