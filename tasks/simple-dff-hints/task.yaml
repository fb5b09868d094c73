version: 1
extends: ../simple-dff
promptSuffix: |

  Hint: complete this block.

      always @(posedge clk) begin
        // One non-blocking assignment (<=) copies the input to the output.
      end
