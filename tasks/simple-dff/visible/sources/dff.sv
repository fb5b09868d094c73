`timescale 1us / 1us

module dff (
    input  logic clk,
    input  logic d,
    output logic q
);

endmodule
