# The chart's values on the local cluster.
namespaces: [rollyard, rollyard-test-1, rollyard-test-2]
images: { registry: localhost/rollyard }
# Pools that grew with demand would spend a small machine's CPU on pods that nobody claims.
environments:
  browser:
    warmPool: { min: 1, max: 1 }
  verilog:
    warmPool: { min: 2, max: 2 }
  workspace:
    warmPool: { min: 1, max: 1 }
