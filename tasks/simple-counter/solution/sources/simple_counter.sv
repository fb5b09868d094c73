`timescale 1ns / 1ns

module simple_counter (
    input  logic       clk,
    input  logic       rst,
    input  logic       ena,
    input  logic       set,
    input  logic [7:0] din,
    output logic [7:0] counter
);

  initial counter = 0;

  always @(posedge clk) begin
    if (rst) counter <= 0;
    else if (set) counter <= din;
    else if (ena) counter <= counter + 1;
  end

endmodule
