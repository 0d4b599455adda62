headrace_layer(package USES headrace_runtime)
