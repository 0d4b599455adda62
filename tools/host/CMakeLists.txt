headrace_layer(host USES headrace_connectors)
