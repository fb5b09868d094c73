# A whole Task, with its files in it. Check it with `rollyard validate inverter`.
apiVersion: rollyard.dev/v1alpha1
kind: Task
metadata: { name: inverter }
spec:
  environment: verilog
  prompt: In sources/inverter.sv, write module `inverter`, whose output `out` is the inverse of its input `a`.
  hidden:
    - path: test_inverter.py
      text: |
        import cocotb
        from cocotb.triggers import Timer

        @cocotb.test()
        async def inverts(dut):
            for a in (0, 1, 0):
                dut.a.value = a
                await Timer(10, unit="us")
                assert dut.out.value == 1 - a
  solution:
    - path: sources/inverter.sv
      text: module inverter(input a, output out); assign out = ~a; endmodule
  grader:
    name: verilog
    options:
      top: inverter
      ports: { input: { a: 1 }, output: { out: 1 } }
      testbench: test_inverter.py
      tests: [inverts]
