# The chart's values on the local cluster.
namespaces: [rollyard, rollyard-test-1, rollyard-test-2]
images: { registry: localhost/rollyard }
environments:
  browser:
    warmPool: { min: 1, max: 2 }
  verilog:
    warmPool: { min: 2, max: 4 }
  workspace:
    warmPool: { min: 1, max: 2 }
