"""Checks the contract in the prompt.

The bench waits only on time and never reads an input back, so a design gains nothing by driving
its inputs. cocotb seeds `random` from the episode, so a design cannot replay the answers.
"""

import random
from itertools import product

import cocotb
from cocotb.triggers import Timer


class Bench:
    """Drives the design and a model of it alike, and compares them after every change."""

    def __init__(self, dut):
        self.dut = dut
        self.expected = None  # Unknown until the first rising edge.

    async def drive(self, name, value):
        self.dut[name].value = value
        await Timer(10, unit="us")
        if self.expected is not None:
            assert self.dut.q.value == self.expected

    async def cycle(self, d, before=(), after=()):
        """Clocks `d` in. `before` and `after` are what `d` does while the clock is low and high."""
        await self.drive("clk", 0)
        for value in (*before, d):
            await self.drive("d", value)
        self.expected = d
        await self.drive("clk", 1)
        for value in after:
            await self.drive("d", value)


@cocotb.test()
async def captures_on_rising_edges(dut):
    """Must come first: all tests share one simulation."""
    dut.d.value = 0
    bench = Bench(dut)
    for _ in range(100):
        await bench.cycle(random.getrandbits(1))


@cocotb.test()
async def keeps_a_steady_value(dut):
    bench = Bench(dut)
    for d in (0, 1, 0):
        for _ in range(random.randrange(35, 45)):
            await bench.cycle(d)


@cocotb.test()
async def changes_only_on_rising_edges(dut):
    bench = Bench(dut)
    wiggles = ((), (0, 1), (1, 0))
    cases = list(product((0, 1), (0, 1), wiggles, wiggles))
    random.shuffle(cases)
    for previous, d, before, after in cases:
        await bench.cycle(previous)
        await bench.cycle(d, before, after)
    await bench.drive("clk", 0)
