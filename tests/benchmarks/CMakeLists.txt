sceneflow_benchmarks()
