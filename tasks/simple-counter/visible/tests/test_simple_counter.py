"""An example to extend. Run it with `pytest`, or with `SIM=verilator pytest`."""

import os
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge, RisingEdge
from cocotb_tools.runner import get_runner

WORKSPACE = Path(__file__).resolve().parent.parent


@cocotb.test()
async def counts_to_three(dut):
    dut.rst.value = 0
    dut.ena.value = 1
    dut.set.value = 0
    dut.din.value = 0
    Clock(dut.clk, 20, unit="us").start(start_high=False)

    for expected in (1, 2, 3):
        await RisingEdge(dut.clk)
        await FallingEdge(dut.clk)
        assert dut.counter.value == expected


def test_simple_counter():
    simulator = os.getenv("SIM", "icarus")
    runner = get_runner(simulator)
    runner.build(
        # Add any further files here, packages first.
        sources=[WORKSPACE / "sources" / "simple_counter.sv"],
        includes=[WORKSPACE / "sources"],
        hdl_toplevel="simple_counter",
        build_dir=WORKSPACE / "sim_build" / simulator,
        build_args=["-Wno-fatal"] if simulator == "verilator" else [],
        timescale=("1ns", "1ps"),
        always=True,
    )
    runner.test(hdl_toplevel="simple_counter", test_module=Path(__file__).stem)
