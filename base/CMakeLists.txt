headrace_layer(base USES absl)
