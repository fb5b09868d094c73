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
        self.driven = {}
        self.expected = None  # Unknown, since an earlier test may have stopped anywhere.
        self.settled = Timer(10, unit="us")

    async def drive(self, **inputs):
        for name, value in inputs.items():
            if self.driven.get(name) != value:
                self.driven[name] = value
                self.dut[name].value = value
        await self.settled
        if self.expected is not None:
            assert self.dut.counter.value == self.expected

    async def rise(self):
        if self.driven["rst"]:
            self.expected = 0
        elif self.driven["set"]:
            self.expected = self.driven["din"]
        elif self.driven["ena"]:
            self.expected = (self.expected + 1) % 256
        await self.drive(clk=1)

    async def cycle(self, rst=0, set=0, ena=0, din=None):
        din = random.getrandbits(8) if din is None else din
        await self.drive(rst=rst, set=set, ena=ena, din=din)
        await self.rise()
        await self.drive(clk=0)


async def bench_at(dut, value):
    bench = Bench(dut)
    await bench.drive(clk=0)
    await bench.cycle(set=1, din=value)
    return bench


def shuffled(items):
    items = list(items)
    random.shuffle(items)
    return items


def every_control():
    return shuffled(dict(zip(("rst", "set", "ena"), bits)) for bits in product((0, 1), repeat=3))


@cocotb.test()
async def starts_at_zero(dut):
    """Must come first: all tests share one simulation."""
    bench = Bench(dut)
    bench.expected = 0
    await bench.drive(clk=0, rst=0, set=0, ena=0, din=0)
    await bench.cycle()
    await bench.cycle(ena=1)


@cocotb.test()
async def counts_and_wraps(dut):
    bench = await bench_at(dut, random.getrandbits(8))
    for _ in range(260):
        await bench.cycle(ena=1)


@cocotb.test()
async def loads_and_holds_every_value(dut):
    bench = await bench_at(dut, 0)
    for value in shuffled(range(256)):
        await bench.cycle(set=1, din=value)
        await bench.cycle(set=1, ena=1, din=value)
        await bench.cycle()


@cocotb.test()
async def resets(dut):
    bench = await bench_at(dut, 0)
    for value in shuffled([0, 255, *(1 << bit for bit in range(8))]):
        await bench.cycle(set=1, din=value)
        await bench.cycle(rst=1)
        await bench.cycle(ena=1)


@cocotb.test()
async def holds_while_idle(dut):
    bench = await bench_at(dut, random.randrange(1, 255))
    for _ in range(40):
        await bench.cycle()
    await bench.cycle(ena=1)


@cocotb.test()
async def obeys_priorities(dut):
    bench = await bench_at(dut, 0)
    for value, control in product((0, 255, random.randrange(8, 120)), every_control()):
        await bench.cycle(set=1, din=value)
        # With this `din`, each of the four rules gives another result, twice over.
        await bench.cycle(**control, din=random.randrange(128, 248))
        await bench.cycle(**control, din=random.randrange(128, 248))


@cocotb.test()
async def changes_only_on_rising_edges(dut):
    bench = await bench_at(dut, 0)
    for pulse, at_edge in product(every_control(), ({"ena": 0}, {"ena": 1})):
        await bench.cycle(set=1, din=random.randrange(8, 120))
        # Pulse the inputs while the clock is low, while it is high, and across its falling edge.
        await bench.drive(**pulse, din=random.randrange(128, 248))
        await bench.drive(rst=0, set=0, **at_edge)
        await bench.rise()
        await bench.drive(**pulse, din=random.randrange(128, 248))
        await bench.drive(clk=0)
        await bench.cycle(**at_edge)


@cocotb.test()
async def follows_random_inputs(dut):
    bench = await bench_at(dut, random.getrandbits(8))
    for _ in range(100):
        await bench.cycle(
            rst=int(random.random() < 0.1),
            set=int(random.random() < 0.25),
            ena=int(random.random() < 0.6),
        )
