"""An example to extend. Run it with `pytest`, or with `SIM=verilator pytest`."""

import os
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge, RisingEdge
from cocotb_tools.runner import get_runner

WORKSPACE = Path(__file__).resolve().parent.parent


@cocotb.test()
async def captures_a_one(dut):
    dut.d.value = 1
    Clock(dut.clk, 20, unit="us").start(start_high=False)

    await RisingEdge(dut.clk)
    await FallingEdge(dut.clk)
    assert dut.q.value == 1


def test_dff():
    simulator = os.getenv("SIM", "icarus")
    runner = get_runner(simulator)
    runner.build(
        # Add any further files here, packages first.
        sources=[WORKSPACE / "sources" / "dff.sv"],
        includes=[WORKSPACE / "sources"],
        hdl_toplevel="dff",
        build_dir=WORKSPACE / "sim_build" / simulator,
        build_args=["-Wno-fatal"] if simulator == "verilator" else [],
        timescale=("1ns", "1ps"),
        always=True,
    )
    runner.test(hdl_toplevel="dff", test_module=Path(__file__).stem)
