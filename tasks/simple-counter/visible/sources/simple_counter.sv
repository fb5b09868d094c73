`timescale 1ns / 1ns

module simple_counter (
    input  logic       clk,
    input  logic       rst,
    input  logic       ena,
    input  logic       set,
    input  logic [7:0] din,
    output logic [7:0] counter
);

endmodule
