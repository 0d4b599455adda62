find_package(GTest REQUIRED CONFIG)

headrace_unit_tests(base headrace_base)
headrace_unit_tests(runtime headrace_runtime)
headrace_unit_tests(connectors headrace_host)
headrace_unit_tests(ir headrace_fold)
headrace_unit_tests(frontend headrace_frontend)
headrace_unit_tests(driver headrace_driver)
headrace_loads_jobs(driver-tests)
