headrace_layer(runtime USES headrace_base utf8proc xxhash)
