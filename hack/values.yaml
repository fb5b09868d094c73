# The chart's values on the local cluster.
namespaces: [rollyard, rollyard-test]
environments:
  verilog:
    warmPool: { min: 2, max: 4 }
